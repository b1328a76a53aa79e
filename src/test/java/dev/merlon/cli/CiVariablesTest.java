package dev.merlon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Sarif;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the client reads from each CI system's variables alone, with no git checkout. */
class CiVariablesTest extends CiFixture {
    @Test
    void aGitHubPushIsItsBranch() throws IOException {
        gitHub("refs/heads/release/1.0", HEAD, "{'repository':{'default_branch':'trunk'}}")
                .upload(Sarif.of(FLAW))
                .exits(0);

        assertSent("repository=acme/shop platform=GitHub cloneUrl=https://github.com/acme/shop.git defaultBranch=trunk"
                + " branch=release/1.0 commit=" + HEAD);
    }

    @Test
    void aForksPullRequestOnGitHubBelongsToTheTargetRepository() throws IOException {
        String event = "{'pull_request':{'number':7,'head':{'sha':'" + HEAD + "','repo':{'full_name':'fork/shop'}}}}";
        gitHub("refs/pull/7/merge", MERGE, event)
                .with("GITHUB_HEAD_REF", "patch-1", "GITHUB_BASE_REF", "main")
                .upload(Sarif.of(FLAW))
                .exits(1);

        assertSent("repository=acme/shop platform=GitHub cloneUrl=https://github.com/acme/shop.git branch=patch-1"
                + " pullRequest=7 baseBranch=main failOn=HIGH commit=" + HEAD);
    }

    @Test
    void theEventOfAMergedPullRequestIsAPush() throws IOException {
        gitHub("refs/heads/main", MERGE, "{'pull_request':{'number':7,'merged':true}}")
                .upload(Sarif.of(FLAW))
                .exits(0);

        assertThat(sent()).containsEntry("branch", "main").doesNotContainKey("pullRequest");
    }

    @Test
    void aMergeQueueEntryIsGatedAsItsPullRequestButNotStored() throws IOException {
        gitHub("refs/heads/gh-readonly-queue/release/1.0/pr-7-" + BASE, MERGE, "{}")
                .upload(Sarif.of(FLAW))
                .exits(1);

        assertThat(sent())
                .containsAllEntriesOf(
                        Map.of("pullRequest", "7", "baseBranch", "release/1.0", "commit", MERGE, "baseCommit", BASE))
                .doesNotContainKey("branch");
        assertThat(tenant.ids("")).isEmpty();
    }

    @Test
    void aTagIsKeptApartFromBranchesInEverySystem() throws IOException {
        tenant.imports("repository=acme/shop&branch=main", Sarif.of(FLAW));

        for (Cli job : List.of(
                gitHub("refs/tags/main", HEAD, "{}"),
                gitLab().with("CI_COMMIT_TAG", "main", "CI_COMMIT_REF_NAME", "main"),
                bitbucket(HEAD).with("BITBUCKET_TAG", "main"),
                azure(HEAD).with("BUILD_SOURCEBRANCH", "refs/tags/main"),
                jenkins(HEAD).with("TAG_NAME", "main", "BRANCH_NAME", "main"))) {
            job.upload(Sarif.of(), "--repository=acme/shop", "--platform=GitHub")
                    .exits(0);
            assertThat(sent()).containsEntry("branch", "refs/tags/main");
        }
        assertThat(tenant.ids("isResolved=false")).hasSize(1);
    }

    @Test
    void aGitLabPushIsItsBranch() throws IOException {
        gitLab().with("CI_COMMIT_BRANCH", "main").upload(Sarif.of(FLAW)).exits(0);

        assertSent("repository=acme/web/shop platform=GitLab cloneUrl=https://git.example/acme/web/shop.git"
                + " defaultBranch=main branch=main commit=" + HEAD);
    }

    @Test
    void aForksMergeRequestOnGitLabBelongsToTheTargetProject() throws IOException {
        gitLabMergeRequest()
                .with("CI_PROJECT_PATH", "fork/shop")
                .upload(Sarif.of(FLAW))
                .exits(1);

        assertSent("repository=acme/web/shop platform=GitLab cloneUrl=https://git.example/acme/web/shop.git"
                + " defaultBranch=main branch=feature pullRequest=7 baseBranch=main failOn=HIGH commit=" + HEAD
                + " baseCommit=" + BASE);
    }

    @Test
    void aBitbucketPushIsItsBranch() throws IOException {
        bitbucket(HEAD).with("BITBUCKET_BRANCH", "main").upload(Sarif.of(FLAW)).exits(0);

        assertSent("repository=acme/shop platform=Bitbucket cloneUrl=https://bitbucket.org/acme/shop.git branch=main"
                + " commit=" + HEAD);
    }

    @Test
    void anAzurePushIsItsWholeBranchName() throws IOException {
        azure(HEAD)
                .with("BUILD_SOURCEBRANCH", "refs/heads/release/1.0")
                .upload(Sarif.of(FLAW))
                .exits(0);

        assertThat(sent())
                .isEqualTo(Map.of(
                        "repository", "Web Shop/shop",
                        "platform", "Azure",
                        "cloneUrl", "https://dev.azure.com/acme/Web%20Shop/_git/shop",
                        "branch", "release/1.0",
                        "commit", HEAD));
    }

    @Test
    void azureBuildingAGitHubRepositoryUsesGitHubsNumber() throws IOException {
        azurePullRequest(MERGE)
                .with("BUILD_REPOSITORY_PROVIDER", "GitHub", "BUILD_REPOSITORY_URI", "https://github.com/acme/shop")
                .with("SYSTEM_PULLREQUEST_PULLREQUESTNUMBER", "12", "SYSTEM_PULLREQUEST_SOURCECOMMITID", HEAD)
                .upload(Sarif.of())
                .exits(0);

        assertThat(sent())
                .containsAllEntriesOf(
                        Map.of("repository", "acme/shop", "platform", "GitHub", "pullRequest", "12", "commit", HEAD));
    }

    @Test
    void aJenkinsJobWithOnlyTheGitPluginIsItsBranch() throws IOException {
        jenkins(HEAD)
                .with("GIT_BRANCH", "origin/release/1.0")
                .upload(Sarif.of(FLAW))
                .exits(0);

        assertSent("repository=acme/shop cloneUrl=ssh://git@git.example:7999/acme/shop.git branch=release/1.0 commit="
                + HEAD);
    }

    @Test
    void jenkinsPrimaryBranchIsTheDefaultBranch() throws IOException {
        jenkins(HEAD)
                .with("BRANCH_NAME", "trunk", "BRANCH_IS_PRIMARY", "true")
                .upload(Sarif.of())
                .exits(0);

        assertThat(sent()).containsEntry("branch", "trunk").containsEntry("defaultBranch", "trunk");
    }

    @Test
    void textThatJavaCouldNotDecodeIsNeverStored() throws IOException {
        String garbled = "caf\ufffd\ufffd";

        assertThat(gitLab().with("CI_COMMIT_BRANCH", garbled)
                        .upload(Sarif.of())
                        .exits(2)
                        .err())
                .contains("C.UTF-8");
        assertThat(cli.run("comment", "id", garbled).exits(2).err()).contains("TEXT has", "C.UTF-8");
        assertThat(relay.posts()).isEmpty();

        gitLabMergeRequest()
                .with("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", garbled)
                .upload(Sarif.of(FLAW))
                .exits(1);
        assertThat(sent()).containsEntry("pullRequest", "7").doesNotContainKey("branch");
    }

    @Test
    void optionsOverrideEveryValue() throws IOException {
        String options = "--repository=other/name --platform=Bitbucket --clone-url=https://u:fake@git.example/o/n.git"
                + " --default-branch=trunk --branch=b --commit=1234567 --pull-request=9 --base-branch=stable"
                + " --base-commit=7654321 --path=./api/ --source-root=/src --category=c --fail-on=low";

        gitLabMergeRequest().upload(Sarif.of(), options.split(" ", -1)).exits(0);

        assertSent("repository=other/name platform=Bitbucket cloneUrl=https://git.example/o/n.git defaultBranch=trunk"
                + " branch=b commit=1234567 pullRequest=9 baseBranch=stable baseCommit=7654321 path=api sourceRoot=/src"
                + " category=c failOn=LOW");
    }

    @Test
    void anotherRepositoryGetsNoneOfTheDetectedOnesDetails() throws IOException {
        gitLab().with("CI_COMMIT_BRANCH", "main")
                .upload(Sarif.of(), "--repository=other/name")
                .exits(0);

        assertSent("repository=other/name branch=main commit=" + HEAD);
    }
}
