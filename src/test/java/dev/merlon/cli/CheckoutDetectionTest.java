package dev.merlon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.Sarif;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The repository, branch, commit and folder that an upload takes from its checkout. */
class CheckoutDetectionTest extends GitUploadFixture {
    @Test
    void aCheckoutNeedsNoOptions() throws IOException {
        GitFolder git = GitFolder.create(folder).withRemote("https://user:fake-password@github.com/acme/shop.git");
        String commit = git.write("app.py", SOURCE).commit();
        git.git("update-ref", "refs/remotes/origin/trunk", commit);
        git.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk");

        Cli.Result result = cli.in(git).upload(Sarif.of(FLAW)).exits(0);

        assertThat(sent())
                .isEqualTo(Map.of(
                        "repository", "acme/shop",
                        "platform", "GitHub",
                        "cloneUrl", REMOTE,
                        "defaultBranch", "trunk",
                        "branch", "main",
                        "commit", commit,
                        "sourceRoot", git.path().toString()));
        assertThat(result.err()).doesNotContain("warning", "fake-password");
    }

    @Test
    void withoutGitItSaysWhatItCouldNotLearn() throws IOException {
        Cli.Result result = cli.upload(Sarif.of(FLAW), "--repository=acme/shop");

        assertThat(result.exits(0).err()).contains("git is not installed", "give --branch", "give --commit");
        assertThat(tenant.ids("")).hasSize(1);
    }

    @Test
    void detectionCanBeTurnedOff() throws IOException {
        GitFolder git = newRepository();
        git.commit();

        cli.in(git)
                .upload(Sarif.of(FLAW), "--no-detect", "--repository=acme/other")
                .exits(0);

        assertThat(sent()).isEqualTo(Map.of("repository", "acme/other"));
    }

    @Test
    void aDetachedHeadAtABranchsTipIsThatBranch() throws IOException {
        GitFolder git = newRepository();
        git.git("checkout", "-q", "--detach", git.commit());

        cli.in(git).upload(Sarif.of()).exits(0);

        assertThat(sent()).containsEntry("branch", "main");
    }

    @Test
    void aDetachedHeadOnNoBranchLeavesTheDefaultBranchAlone() throws IOException {
        GitFolder git = newRepository();
        git.commit();
        cli.in(git).upload(Sarif.of(FLAW)).exits(0);
        git.git("checkout", "-q", "--detach");
        git.write("other.py", "x").commit();

        Cli.Result result = cli.in(git).upload(Sarif.of(Hit.of("xss", "other.py", 1, "x")));

        assertThat(result.exits(0).err()).contains("could not learn the branch", "give --branch");
        assertThat(Client.texts(tenant.all("/findings", "findings"), "ruleId")).containsExactly("sqli");
    }

    @Test
    void aSubfoldersReportGetsItsPathsFromTheRoot() throws IOException {
        GitFolder git = newRepository();
        git.write("services/api/app.py", SOURCE).commit();

        cli.in(git).inSubfolder("services/api").upload(Sarif.of(FLAW)).exits(0);

        assertThat(Client.texts(tenant.findings(""), "filePath")).containsExactly("services/api/app.py");
    }

    @Test
    void aReportOfTheWholeRepositoryKeepsItsPathsInASubfolder() throws IOException {
        GitFolder git = newRepository();
        git.write("app.py", SOURCE).write("build/notes", "").commit();

        cli.in(git).inSubfolder("build").upload(Sarif.of(FLAW)).exits(0);

        assertThat(Client.texts(tenant.findings(""), "filePath")).containsExactly("app.py");
    }

    @Test
    void aCommitMayBeNamedInAnyWayThatGitUnderstands() throws IOException {
        GitFolder git = scannedRepository();
        String base = git.git("rev-parse", "HEAD");
        git.git("checkout", "-q", "-b", "feature");
        String head = git.write("a.py", "a").commit();

        cli.in(git)
                .upload(
                        Sarif.of(FLAW),
                        "--pull-request=7",
                        "--commit=HEAD",
                        "--base-commit=HEAD~1",
                        "--changes-from=main")
                .exits(0);

        assertThat(sent()).containsAllEntriesOf(Map.of("commit", head, "baseCommit", base, "changesFrom", base));
    }
}
