package dev.merlon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Sarif;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the client makes of the checkout that a CI system gives it: test merges, shallow clones and other code. */
class CiCheckoutTest extends CiFixture {
    @Test
    void gitHubsTestMergeNamesTheHeadAndTheBaseEvenInAShallowClone() throws IOException {
        History history = divergedBranches();
        String merge = history.git().merge(history.base(), history.head());
        GitFolder clone = history.git().shallowCheckout(folder.resolve("clone"), merge);

        gitHub("refs/pull/7/merge", merge, "{}").in(clone).upload(Sarif.of()).exits(0);

        assertThat(sent()).containsEntry("commit", history.head()).containsEntry("baseCommit", history.base());
    }

    @Test
    void anAuthorsOwnMergeIsNotTakenForATestMerge() throws IOException {
        History history = divergedBranches();
        String head = history.git().merge(history.head(), history.base());

        gitHub("refs/pull/7/merge", MERGE, "{'pull_request':{'head':{'sha':'" + head + "'},'base':{'ref':'main'}}}")
                .in(history.git())
                .upload(Sarif.of())
                .exits(0);

        assertThat(sent()).containsEntry("commit", head).containsEntry("baseCommit", history.base());
    }

    @Test
    void aScanOfTheBaseCannotPassForThePullRequest() throws IOException {
        History history = divergedBranches();

        Cli.Result result = gitHub(
                        "refs/heads/main",
                        history.base(),
                        "{'pull_request':{'number':7,'head':{'sha':'" + history.head() + "'}}}")
                .in(history.git())
                .upload(Sarif.of());

        assertThat(result.exits(2).err()).contains("checked out the base of pull request 7");
        assertThat(relay.posts()).isEmpty();
    }

    @Test
    void otherCodeThatAJobChecksOutDoesNotCloseTheFindingsOfTheJobsBranch() throws IOException {
        History history = divergedBranches();
        tenant.imports("repository=acme/shop&branch=main&commit=" + history.base(), Sarif.of(FLAW));
        history.git().git("checkout", "-q", "--detach", history.head());

        Cli.Result result = gitHub("refs/heads/main", history.base(), "{}")
                .in(history.git())
                .upload(Sarif.of());

        assertThat(result.exits(0).err()).contains("the checkout is not the commit that GitHub Actions is building");
        assertThat(sent()).containsEntry("branch", "feature").containsEntry("commit", history.head());
        assertThat(tenant.ids("isResolved=false")).hasSize(1);
    }

    @Test
    void gitLabsMergedResultIsComparedWithTheTargetsTip() throws IOException {
        History history = divergedBranches();
        gitLabMergeRequest()
                .with("CI_COMMIT_SHA", history.git().merge(history.base(), history.head()))
                .with("CI_MERGE_REQUEST_DIFF_BASE_SHA", history.forkPoint())
                .with(
                        "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA",
                        history.head(),
                        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA",
                        history.base())
                .in(history.git())
                .upload(Sarif.of())
                .exits(0);

        assertThat(sent()).containsEntry("commit", history.head()).containsEntry("baseCommit", history.base());
    }

    @Test
    void bitbucketsLocalMergeIsSentAsThePullRequestsHead() throws IOException {
        History history = divergedBranches();
        history.git().merge(history.head(), history.base());

        bitbucket(history.head())
                .with("BITBUCKET_BRANCH", "feature", "BITBUCKET_PR_ID", "7", "BITBUCKET_PR_DESTINATION_BRANCH", "main")
                .in(history.git())
                .upload(Sarif.of(FLAW))
                .exits(1);

        assertPullRequest(history.head(), history.base());
    }

    @Test
    void azuresTestMergeIsSentAsThePullRequestsHead() throws IOException {
        History history = divergedBranches();

        azurePullRequest(history.git().merge(history.base(), history.head()))
                .in(history.git())
                .upload(Sarif.of(FLAW))
                .exits(1);

        assertPullRequest(history.head(), history.base());
    }

    @Test
    void jenkinsLocalMergeIsSentAsThePullRequestsHead() throws IOException {
        History history = divergedBranches();
        history.git().git("update-ref", "refs/remotes/origin/PR-7", history.head());

        jenkinsPullRequest(history.git().merge(history.head(), history.base()))
                .in(history.git())
                .upload(Sarif.of(FLAW))
                .exits(1);

        assertPullRequest(history.head(), history.base());
    }

    @Test
    void anUnmergedHeadGetsItsMergeBaseFromGit() throws IOException {
        History history = divergedBranches();
        history.git().git("checkout", "-q", "--detach", history.head());

        jenkinsPullRequest(history.head()).in(history.git()).upload(Sarif.of()).exits(0);

        assertPullRequest(history.head(), history.forkPoint());
    }

    @Test
    void aShallowCloneFetchesItsMergeBaseAndIsNotBlamedForWhatTheBaseHasFixed() throws IOException {
        History history = divergedBranches();
        tenant.imports("repository=acme/shop&branch=main&commit=" + history.forkPoint(), Sarif.of(FLAW));
        tenant.imports("repository=acme/shop&branch=main&commit=" + history.base(), Sarif.of());
        GitFolder clone = history.git().shallowCheckout(folder.resolve("clone"), history.head());

        Cli.Result result = gitHub("refs/pull/7/merge", MERGE, "{}")
                .with("GITHUB_HEAD_REF", "feature", "GITHUB_BASE_REF", "main")
                .in(clone)
                .upload(Sarif.of(FLAW));

        assertThat(result.exits(0).err()).doesNotContain("warning");
        assertPullRequest(history.head(), history.forkPoint());
        assertThat(clone.git("for-each-ref")).isEmpty();
    }

    @Test
    void aFullCloneOfOnlyThePullRequestFetchesItsBase() throws IOException {
        History history = divergedBranches();
        GitFolder clone = history.git().shallowCheckout(folder.resolve("clone"), history.head());
        clone.git("fetch", "-q", "--unshallow", "origin", history.head());

        jenkinsPullRequest(history.head()).in(clone).upload(Sarif.of()).exits(0);

        assertPullRequest(history.head(), history.forkPoint());
    }

    @Test
    void aMergeBaseThatCannotBeFetchedIsNamedWithItsFix() throws IOException {
        History history = divergedBranches();
        GitFolder clone = history.git().shallowCheckout(folder.resolve("clone"), history.head());
        Cli job = gitHub("refs/pull/7/merge", MERGE, "{}")
                .with("GITHUB_BASE_REF", "main")
                .in(clone);

        Cli.Result forbidden = job.upload(Sarif.of(), "--no-fetch");
        clone.git("remote", "set-url", "origin", folder.resolve("gone").toString());
        Cli.Result failed = job.upload(Sarif.of());

        assertThat(List.of(forbidden, failed))
                .allSatisfy(result ->
                        assertThat(result.exits(0).err()).contains("could not learn the merge base", "fetch-depth: 0"));
        assertThat(sent()).containsEntry("commit", history.head()).doesNotContainKey("baseCommit");
    }

    @Test
    void aJobThatChecksOutTheBaseByItselfCannotPassForThePullRequest() throws IOException {
        History history = divergedBranches();
        GitFolder clone = history.git().shallowCheckout(folder.resolve("clone"), history.base());
        String event = "{'pull_request':{'number':7,'head':{'sha':'" + history.head() + "'},'base':{'ref':'main'}}}";

        Cli.Result withGit = gitHub("refs/pull/7/merge", MERGE, event).in(clone).upload(Sarif.of());
        Cli.Result withoutGit = gitHub("refs/heads/main", history.base(), event).upload(Sarif.of());

        assertThat(List.of(withGit, withoutGit))
                .allSatisfy(result -> assertThat(result.exits(2).err()).contains("checked out the base"));
        assertThat(relay.posts()).isEmpty();
    }

    @Test
    void bitbucketsAbbreviatedBaseIsSentWhole() throws IOException {
        History history = divergedBranches();
        history.git().git("checkout", "-q", "feature");

        bitbucket(history.head())
                .with("BITBUCKET_BRANCH", "feature", "BITBUCKET_PR_ID", "7", "BITBUCKET_PR_DESTINATION_BRANCH", "main")
                .with("BITBUCKET_PR_DESTINATION_COMMIT", history.forkPoint().substring(0, 12))
                .in(history.git())
                .upload(Sarif.of())
                .exits(0);

        assertPullRequest(history.head(), history.forkPoint());
    }

    @Test
    void jenkinsLocalMergeIsRecognisedByTheSourceBranchToo() throws IOException {
        History history = divergedBranches();
        history.git().git("update-ref", "refs/remotes/origin/feature", history.head());

        jenkinsPullRequest(history.git().merge(history.head(), history.base()))
                .in(history.git())
                .upload(Sarif.of())
                .exits(0);

        assertPullRequest(history.head(), history.base());
    }

    @Test
    void aPullRequestThatAJenkinsPluginBuildsIsGated() throws IOException {
        History history = divergedBranches();
        Cli job = jenkins(history.git().merge(history.base(), history.head())).in(history.git());
        Cli gitHub = job.with("ghprbPullId", "7", "ghprbActualCommit", history.head())
                .with("ghprbSourceBranch", "feature", "ghprbTargetBranch", "main");
        Cli gitLab = job.with("gitlabMergeRequestIid", "7", "gitlabMergeRequestLastCommit", history.head())
                .with("gitlabSourceBranch", "feature", "gitlabTargetBranch", "main");

        for (Cli plugin : List.of(gitHub, gitLab)) {
            plugin.upload(Sarif.of(FLAW)).exits(1);
            assertPullRequest(history.head(), history.base());
        }
        gitLab.with("gitlabMergeRequestState", "merged", "GIT_BRANCH", "origin/main")
                .upload(Sarif.of(FLAW))
                .exits(0);
        assertThat(sent()).containsEntry("branch", "main").doesNotContainKey("pullRequest");
    }

    @Test
    void onlyTheWorkspaceOfCiMayBelongToAnotherUser() throws IOException {
        GitFolder git = newRepository();
        Cli job = jenkins(git.commit())
                .with("BRANCH_NAME", "main", "GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
                .in(git);
        String elsewhere =
                job.with("WORKSPACE", folder.toString()).upload(Sarif.of()).err();
        String inWorkspace =
                job.with("WORKSPACE", git.path().toString()).upload(Sarif.of()).err();

        assertThat(elsewhere).contains("could not learn the changes or anything else from git");
        assertThat(inWorkspace).doesNotContain("warning");
    }
}
