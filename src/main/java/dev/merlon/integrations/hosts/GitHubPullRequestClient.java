package dev.merlon.integrations.hosts;

import dev.merlon.integrations.ProviderClient;
import dev.merlon.integrations.ProviderResponse;
import java.util.Map;
import java.util.stream.Stream;

/** GitHub and Gitea keep a pull request's comments with the issue of the same number. */
final class GitHubPullRequestClient extends PullRequestClient {
    private final String commentsPath;

    GitHubPullRequestClient(ProviderClient api, SourceHost host, long number) {
        super(api, host, number);
        this.commentsPath = paths.repository() + "/issues/" + number + "/comments";
    }

    @Override
    public String head() {
        return hash("/head/sha");
    }

    @Override
    void submitStatus(CommitStatus.State state, String description, String url) {
        Map<String, String> status = Map.of(
                "context",
                STATUS_NAME,
                "state",
                state.named("pending", "success", "failure"),
                "description",
                description,
                "target_url",
                url);
        api.send("POST", paths.repository() + "/statuses/" + head(), status);
    }

    @Override
    Stream<String> readParents(String commit) {
        return items(api.get(paths.repository() + "/git/commits/" + commit), "/parents")
                .map(parent -> text(parent, "/sha"));
    }

    @Override
    public String createComment(String markdown) {
        return text(api.send("POST", commentsPath, Map.of("body", markdown)), "/id");
    }

    @Override
    public void editComment(String id, String markdown) {
        api.send("PATCH", commentPath(id), Map.of("body", markdown));
    }

    @Override
    boolean readComment(String id) {
        api.get(commentPath(id));
        return true;
    }

    @Override
    CommentPage readComments(int page) {
        ProviderResponse response = api.getResponse(commentsPath + "?per_page=" + PAGE_SIZE + "&page=" + page);
        return new CommentPage(
                items(response.json(), "")
                        .map(comment -> new Comment(
                                text(comment, "/id"),
                                comment.at("/user/id").asString(""),
                                comment.path("body").asString(""))),
                response.hasNextPage());
    }

    @Override
    String readOwnAccount() {
        return text(api.get("/user"), "/id");
    }

    private String commentPath(String id) {
        return paths.repository() + "/issues/comments/" + ProviderClient.encode(id);
    }
}
