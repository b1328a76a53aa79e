package dev.merlon.integrations.hosts;

import dev.merlon.integrations.ProviderClient;
import dev.merlon.integrations.ProviderException;
import dev.merlon.integrations.ProviderResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** GitLab calls comments notes, and shows a commit status as a job of a pipeline. */
final class GitLabPullRequestClient extends PullRequestClient {
    /** GitLab answers this with a 400 if a pending status is set to pending again. */
    private static final String ALREADY_PENDING = "via :enqueue from :pending";

    GitLabPullRequestClient(ProviderClient api, SourceHost host, long number) {
        super(api, host, number);
    }

    @Override
    public String head() {
        return hash("/sha");
    }

    @Override
    public String statusKey() {
        return head() + " " + pull.at("/head_pipeline/id").asString("");
    }

    /**
     * Adds the status to the merge request's current pipeline, which may run on a trial merge or in a fork. A status
     * that names no pipeline may start one of its own, and that would take the real pipeline's place in the merge request.
     */
    @Override
    void submitStatus(CommitStatus.State state, String description, String url) {
        Map<String, Object> status = new HashMap<>(Map.of(
                "name",
                STATUS_NAME,
                "state",
                state.named("pending", "success", "failed"),
                "description",
                description,
                "target_url",
                url));
        JsonNode pipeline = pull.path("head_pipeline");
        String built = pipeline.path("sha").asString("");
        if (isHeadOrItsMerge(built)) {
            status.put("pipeline_id", pipeline.path("id"));
            status.put("ref", text(pipeline, "/ref"));
            postStatus(pipeline.path("project_id"), built, status);
        } else {
            status.put("ref", pullRequest().branch());
            postStatus(pull.path("source_project_id"), head(), status);
        }
    }

    @Override
    Stream<String> readParents(String commit) {
        return items(api.get(paths.repository() + "/repository/commits/" + commit), "/parent_ids")
                .map(parent -> parent.asString(""));
    }

    @Override
    public String createComment(String markdown) {
        return text(api.send("POST", path + "/notes", Map.of("body", markdown)), "/id");
    }

    @Override
    public void editComment(String id, String markdown) {
        api.send("PUT", path + "/notes/" + ProviderClient.encode(id), Map.of("body", markdown));
    }

    @Override
    boolean readComment(String id) {
        api.get(path + "/notes/" + ProviderClient.encode(id));
        return true;
    }

    @Override
    CommentPage readComments(int page) {
        ProviderResponse response = getPage(path + "/notes?order_by=created_at&sort=asc", page);
        return new CommentPage(
                items(response.json(), "")
                        .map(note -> new Comment(
                                text(note, "/id"),
                                note.at("/author/id").asString(""),
                                note.path("body").asString(""))),
                response.hasNextPage());
    }

    @Override
    String readOwnAccount() {
        return text(api.get("/user"), "/id");
    }

    private void postStatus(JsonNode projectId, String commit, Map<String, Object> status) {
        String project = projectId.isIntegralNumber() ? "/projects/" + projectId.asString() : paths.repository();
        try {
            api.send("POST", project + "/statuses/" + commit, status);
        } catch (ProviderException failure) {
            if (!failure.getMessage().contains(ALREADY_PENDING)) {
                throw failure;
            }
        }
    }
}
