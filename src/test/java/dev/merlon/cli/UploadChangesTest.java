package dev.merlon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Hit;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The changes that an upload sends, so that findings follow their code. */
class UploadChangesTest extends GitUploadFixture {
    @Test
    void aFindingWithNoSnippetFollowsItsRenamedFile() throws IOException {
        GitFolder git = newRepository();
        String first = git.write("app.py", SOURCE).commit();
        cli.in(git).upload(Sarif.of(FLAW.reading(null))).exits(0);
        List<String> ids = tenant.ids("");
        git.git("mv", "app.py", "search.py");
        git.commit();
        git.commit();

        cli.in(git).upload(Sarif.of(FLAW.reading(null).in("search.py"))).exits(0);

        assertThat(sent()).containsEntry("changesFrom", first);
        assertThat(tenant.ids("")).isEqualTo(ids);
    }

    @Test
    void aShallowPullRequestThatRenamesAndReformatsKeepsTheAllowlistAndPasses() throws IOException {
        GitFolder git = newRepository();
        String base = git.write("app.py", SOURCE).commit();
        cli.in(git).upload(Sarif.of(FLAW.reading(null))).exits(0);
        tenant.allowlist(tenant.ids("").get(0), "UserFalsePositive");
        git.git("mv", "app.py", "search.py");
        String head = git.write(
                        "search.py",
                        "import db",
                        "",
                        "def search(query):",
                        "    run( query )",
                        "    return 1",
                        "",
                        "x = 2")
                .commit();
        GitFolder clone = git.shallowCheckout(folder.resolve("clone"), head);

        cli.in(clone)
                .upload(
                        Sarif.of(FLAW.reading(null).in("search.py").at(4)),
                        "--repository=acme/shop",
                        "--pull-request=7")
                .exits(0);

        assertThat(sent()).containsEntry("changesFrom", base);
        assertThat(tenant.ids("isAllowlisted=true")).isEqualTo(tenant.ids("")).hasSize(1);
        assertThat(clone.git("for-each-ref")).isEmpty();
    }

    @Test
    void aCommitThatTheCloneLacksIsNamedWithItsFix() throws IOException {
        GitFolder git = newRepository();
        String first = git.write("app.py", SOURCE).commit();
        cli.in(git).upload(Sarif.of(FLAW)).exits(0);
        GitFolder clone = git.shallowCheckout(folder.resolve("clone"), git.commit());

        Cli.Result result =
                cli.in(clone).upload(Sarif.of(FLAW), "--repository=acme/shop", "--branch=main", "--no-fetch");

        assertThat(result.exits(0).err()).contains("lacks the commit " + first.substring(0, 12), "--unshallow");
        assertThat(relay.lastPost().part("changes")).isNull();
    }

    @Test
    void eachToolGetsTheChangesSinceItsOwnLastCommit() throws IOException {
        GitFolder git = newRepository();
        String first = git.write("app.py", SOURCE).commit();
        cli.in(git).upload(Sarif.of(FLAW).by("nightly")).exits(0);
        String second = git.write("a.py", "a").commit();
        cli.in(git).upload(Sarif.of(FLAW).by("quick")).exits(0);
        git.write("b.py", "b").commit();

        cli.in(git).upload(Sarif.of(FLAW).by("nightly")).exits(0);
        assertThat(sent()).containsEntry("changesFrom", first);
        int posts = relay.posts().size();

        cli.in(git).upload(Sarif.of(FLAW).by("quick")).exits(0);
        assertThat(sent()).containsEntry("changesFrom", second);
        assertThat(relay.posts())
                .as("with one commit left, no dry run is needed")
                .hasSize(posts + 1);
    }

    @Test
    void aNewBranchGetsTheChangesSinceTheDefaultBranchsLastScan() throws IOException {
        GitFolder git = scannedRepository();
        String scanned = git.git("rev-parse", "HEAD");
        git.git("checkout", "-q", "-b", "feature");
        git.write("a.py", "a").commit();

        cli.in(git).upload(Sarif.of(FLAW)).exits(0);

        assertThat(sent()).containsEntry("changesFrom", scanned);
    }

    @Test
    void namesFromTheServerOrTheEnvironmentAreNeverGitsOptions() throws IOException {
        GitFolder git = newRepository();
        git.write("app.py", SOURCE).commit();
        tenant.imports("repository=acme/shop&branch=--output%3Dbase&commit=--output%3Dwritten", Sarif.of(FLAW));

        Cli.Result result = cli.in(git)
                .with(
                        "JENKINS_URL",
                        "x",
                        "CHANGE_ID",
                        "7",
                        "CHANGE_TARGET",
                        "--output=base",
                        "BRANCH_NAME",
                        "$(touch ran)")
                .upload(Sarif.of(FLAW));

        assertThat(result.exits(0).err()).contains("could not learn the changes");
        assertThat(git.git("status", "--porcelain")).isEmpty();
    }

    @Test
    void theUsersGitSettingsDoNotChangeTheDiff() throws IOException {
        GitFolder git = newRepository()
                .write("app.py", SOURCE)
                .write("old a.py", "1", "2", "3", "4", "5", "6")
                .write("old b.py", "a", "b", "c", "d", "e", "f");
        String first = git.commit();
        git.git("rm", "-q", "old a.py", "old b.py");
        git.write("new a.py", "1", "2", "3", "4", "5", "7").write("new b.py", "a", "b", "c", "d", "e", "g");
        git.write("app.py", "import os", "def search(query):", "    run(q)", "    return 1", "", "x = 2")
                .commit();
        cli.in(git).upload(Sarif.of(FLAW), "--changes-from", first).exits(0);
        String expected = relay.lastPost().part("changes");
        Path attributes = Files.writeString(folder.resolve("attributes"), "*.py -diff\n");
        for (String setting : List.of(
                "diff.noprefix true",
                "diff.mnemonicPrefix true",
                "diff.external false",
                "color.ui always",
                "color.diff always",
                "diff.renameLimit 1",
                "diff.renames false",
                "diff.context 5",
                "diff.interHunkContext 9",
                "diff.algorithm patience",
                "diff.relative true",
                "core.quotePath true",
                "core.bigFileThreshold 1",
                "core.attributesFile " + attributes)) {
            git.git(("config " + setting).split(" ", 3));
        }

        cli.in(git)
                .with("GIT_DIFF_OPTS", "-u5", "GIT_EXTERNAL_DIFF", "false")
                .upload(Sarif.of(FLAW), "--changes-from", first)
                .exits(0);

        assertThat(relay.lastPost().part("changes"))
                .isEqualTo(expected)
                .contains(
                        "rename to new a.py",
                        "rename to new b.py",
                        "+++ b/app.py",
                        "@@ -3 +3 @@\n-    run(query)\n+    run(q)\n");
    }

    @Test
    void aFlaggedFileWithUncommittedChangesIsPointedOut() throws IOException {
        GitFolder git = scannedRepository();

        assertThat(cli.in(git.write("clean.py", "x")).upload(Sarif.of(FLAW)).err())
                .doesNotContain("not committed");
        assertThat(cli.in(git.write("app.py", "x")).upload(Sarif.of(FLAW)).err())
                .contains("app.py, whose changes are not committed");
    }

    @Test
    void theServerReadsTheDiffOfOddFiles() throws IOException {
        GitFolder git = scannedRepository();
        git.write("quote\"d name.py", "odd name")
                .write("crlf.py", "one\r", "lone\rreturn")
                .write("dashes.py", "-- a", "++ b", "@@ -1 +1 @@");
        git.write("long.py", "x".repeat(2 << 20));
        Files.write(git.path().resolve("binary.py"), new byte[] {0, 1, 2});
        Files.write(git.path().resolve("latin.py"), new byte[] {'a', (byte) 0xe9});
        Files.delete(git.path().resolve("clean.py"));
        Files.createSymbolicLink(git.path().resolve("clean.py"), Path.of("app.py"));
        git.commit();
        List<Hit> hits = Stream.of(
                        "quote\"d name.py", "crlf.py", "dashes.py", "long.py", "binary.py", "latin.py", "clean.py")
                .map(FLAW::in)
                .toList();

        Cli.Result result = cli.in(git).upload(Sarif.of(hits));

        assertThat(result.exits(0).err()).doesNotContain("changes");
        assertThat(relay.lastPost().part("changes"))
                .contains("+odd name", "+lone\rreturn", "+++ b\n")
                .hasSizeLessThan(10_000);
    }

    @Test
    void aReportIsImportedEvenIfItsChangesAreRejected() throws IOException {
        GitFolder git = newRepository();
        String first = git.commit();
        try (StandIn server = StandIn.start(request -> request.parameter("changesFrom") != null
                ? StandIn.json(413, Map.of("error", "changes has too many files"))
                : StandIn.json(200, Map.of("baselines", List.of(), "import", Map.of())))) {
            Cli.Result result = cli.in(git)
                    .with("MERLON_URL", server.url("").toString())
                    .upload(Sarif.of(), "--changes-from", first);

            assertThat(result.exits(0).err()).contains("changes has too many files");
            assertThat(server.received()).hasSize(3);
        }
    }
}
