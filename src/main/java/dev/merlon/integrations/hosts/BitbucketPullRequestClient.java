package dev.merlon.integrations.hosts;

import dev.merlon.integrations.ProviderClient;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Bitbucket Cloud calls a commit status a build status, and keeps deleted comments with a flag. */
final class BitbucketPullRequestClient extends PullRequestClient {
    BitbucketPullRequestClient(ProviderClient api, SourceHost host, long number) {
        super(api, host, number);
    }

    @Override
    public String head() {
        return hash("/source/commit/hash");
    }

    /** A status must have a URL, and belongs in the repository that has the commit, which may be a fork. */
    @Override
    void submitStatus(CommitStatus.State state, String description, String url) {
        Map<String, String> status = Map.of(
                "key",
                STATUS_NAME,
                "name",
                STATUS_NAME,
                "state",
                state.named("INPROGRESS", "SUCCESSFUL", "FAILED"),
                "description",
                description,
                "refname",
                pullRequest().branch(),
                "url",
                url);
        String source = ProviderClient.encodePath(text(pull, "/source/repository/full_name"));
        api.send("POST", "/repositories/" + source + "/commit/" + head() + "/statuses/build", status);
    }

    @Override
    Stream<String> readParents(String commit) {
        return items(api.get(paths.repository() + "/commit/" + commit), "/parents")
                .map(parent -> text(parent, "/hash"));
    }

    @Override
    public String createComment(String markdown) {
        return text(api.send("POST", path + "/comments", content(markdown)), "/id");
    }

    @Override
    public void editComment(String id, String markdown) {
        api.send("PUT", path + "/comments/" + ProviderClient.encode(id), content(markdown));
    }

    @Override
    boolean readComment(String id) {
        return isLive(api.get(path + "/comments/" + ProviderClient.encode(id)));
    }

    @Override
    CommentPage readComments(int page) {
        JsonNode response = api.get(path + "/comments?pagelen=" + PAGE_SIZE + "&page=" + page);
        return new CommentPage(
                items(response, "/values")
                        .filter(BitbucketPullRequestClient::isLive)
                        .map(comment -> new Comment(
                                text(comment, "/id"),
                                comment.at("/user/uuid").asString(""),
                                comment.at("/content/raw").asString(""))),
                response.hasNonNull("next"));
    }

    @Override
    String readOwnAccount() {
        return text(api.get("/user"), "/uuid");
    }

    private static boolean isLive(JsonNode comment) {
        return !comment.path("deleted").asBoolean(false);
    }

    private static Map<String, Object> content(String markdown) {
        return Map.of("content", Map.of("raw", markdown));
    }
}
