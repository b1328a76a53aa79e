package dev.merlon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Gives each CI system's variables, and the history that a pull request's job checks out. */
abstract class CiFixture extends CliFixture {
    static final String HEAD = "a".repeat(40);
    static final String BASE = "b".repeat(40);
    static final String MERGE = "c".repeat(40);

    record History(GitFolder git, String forkPoint, String base, String head) {}

    Cli gitHub(String ref, String commit, String event) throws IOException {
        Path file = Files.writeString(folder.resolve("event.json"), event.replace('\'', '"'));
        return cli.with("GITHUB_ACTIONS", "true", "GITHUB_REPOSITORY", "acme/shop", "GITHUB_REF", ref)
                .with(
                        "GITHUB_SERVER_URL",
                        "https://github.com",
                        "GITHUB_SHA",
                        commit,
                        "GITHUB_EVENT_PATH",
                        file.toString());
    }

    Cli gitLab() {
        return cli.with("GITLAB_CI", "true", "CI_PROJECT_PATH", "acme/web/shop", "CI_DEFAULT_BRANCH", "main")
                .with(
                        "CI_REPOSITORY_URL",
                        "https://gitlab-ci-token:fake@git.example/acme/web/shop.git",
                        "CI_COMMIT_SHA",
                        HEAD);
    }

    Cli gitLabMergeRequest() {
        return gitLab().with("CI_MERGE_REQUEST_IID", "7", "CI_MERGE_REQUEST_PROJECT_PATH", "acme/web/shop")
                .with("CI_MERGE_REQUEST_PROJECT_URL", "https://git.example/acme/web/shop")
                .with("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "feature", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main")
                .with("CI_MERGE_REQUEST_DIFF_BASE_SHA", BASE, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", "");
    }

    Cli bitbucket(String commit) {
        return cli.with("BITBUCKET_BUILD_NUMBER", "1", "BITBUCKET_REPO_FULL_NAME", "acme/shop")
                .with("BITBUCKET_GIT_HTTP_ORIGIN", "http://bitbucket.org/acme/shop", "BITBUCKET_COMMIT", commit);
    }

    Cli azure(String commit) {
        return cli.with("TF_BUILD", "True", "BUILD_REPOSITORY_PROVIDER", "TfsGit", "BUILD_SOURCEVERSION", commit)
                .with("BUILD_REPOSITORY_URI", "https://acme@dev.azure.com/acme/Web%20Shop/_git/shop");
    }

    Cli azurePullRequest(String commit) {
        return azure(commit)
                .with("BUILD_SOURCEBRANCH", "refs/pull/7/merge", "SYSTEM_PULLREQUEST_PULLREQUESTID", "7")
                .with(
                        "SYSTEM_PULLREQUEST_SOURCEBRANCH",
                        "refs/heads/feature",
                        "SYSTEM_PULLREQUEST_TARGETBRANCH",
                        "refs/heads/main");
    }

    Cli jenkins(String commit) {
        return cli.with("JENKINS_URL", "https://ci.example/", "GIT_COMMIT", commit)
                .with("GIT_URL", "ssh://git@git.example:7999/acme/shop.git");
    }

    Cli jenkinsPullRequest(String commit) {
        return jenkins(commit)
                .with("BRANCH_NAME", "PR-7", "CHANGE_ID", "7", "CHANGE_BRANCH", "feature", "CHANGE_TARGET", "main");
    }

    /** Leaves main checked out. */
    History divergedBranches() throws IOException {
        GitFolder git = newRepository();
        String forkPoint = git.write("app.py", "one").commit();
        git.git("checkout", "-q", "-b", "feature");
        String head = git.write("feature.py", "two").commit();
        git.git("checkout", "-q", "main");
        return new History(git, forkPoint, git.write("base.py", "three").commit(), head);
    }

    void assertPullRequest(String head, String base) {
        assertThat(sent())
                .containsAllEntriesOf(Map.of(
                        "pullRequest",
                        "7",
                        "branch",
                        "feature",
                        "baseBranch",
                        "main",
                        "commit",
                        head,
                        "baseCommit",
                        base));
    }

    void assertSent(String parameters) {
        assertThat(sent().entrySet().stream().map(Object::toString))
                .containsExactlyInAnyOrder(parameters.split(" ", -1));
    }
}
