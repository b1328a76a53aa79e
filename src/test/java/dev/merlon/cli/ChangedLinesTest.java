package dev.merlon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Hit;
import dev.merlon.testing.Sarif;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which changed lines of code leave the machine. */
class ChangedLinesTest extends GitUploadFixture {
    @Test
    void changedLinesAreSentOnlyForFilesThatTheReportNames() throws IOException {
        GitFolder git = scannedRepository();
        git.write("app.py", "flagged_file()")
                .write("clean.py", "def private_name():", "    private_code(2)")
                .commit();

        cli.in(git).upload(Sarif.of(FLAW.at(1))).exits(0);

        assertThat(relay.lastPost().part("changes"))
                .contains("+flagged_file()", "+++ b/clean.py\n@@ -2 +2 @@\n")
                .doesNotContain("private_");
    }

    @Test
    void changedLinesOfFilesWithSecretsAreNeverSent() throws IOException {
        GitFolder git = newRepository();
        git.write("key.py", "-----BEGIN FAKE PRIVATE KEY-----", "hidden-1")
                .write("gone.py", "AKIA" + "FAKE".repeat(4))
                .commit();
        cli.in(git).upload(Sarif.of()).exits(0);
        git.write("key.py", "-----BEGIN FAKE PRIVATE KEY-----", "hidden-2")
                .write("gone.py", "hidden-3")
                .write("config/.env.local", "hidden-4")
                .write("settings.py", "db_password = 'hidden-5'")
                .write("reported.py", "hidden-6")
                .write("plain.py", "visible")
                .commit();
        List<Hit> hits = Stream.of("key.py", "gone.py", "config/.env.local", "settings.py", "plain.py", "reported.py")
                .map(file -> Hit.of(file.equals("reported.py") ? "generic.secrets.fake" : "rule", file, 1, null))
                .toList();

        cli.in(git).upload(Sarif.of(hits)).exits(0);

        assertThat(relay.lastPost().part("changes"))
                .contains("+visible", "+++ b/key.py")
                .doesNotContain("hidden", "AKIA");
    }

    @Test
    void aFileInASecretScannersReportSendsNoChangedLinesWithAnyReport() throws IOException {
        GitFolder git = scannedRepository();
        String first = git.git("rev-parse", "HEAD");
        git.write("app.py", "hidden").commit();
        git.write(
                "report.json",
                "[{\"RuleID\":\"r\",\"Description\":\"d\",\"File\":\"app.py\",\"StartLine\":1,"
                        + "\"Match\":\"REDACTED\",\"Secret\":\"REDACTED\",\"Commit\":\"\",\"Fingerprint\":\"app.py:r:1\"}]");

        cli.in(git)
                .upload(Sarif.of(FLAW), "report.json", "--changes-from", first)
                .exits(0);
        assertThat(relay.posts().subList(1, 3))
                .allSatisfy(post -> assertThat(post.part("changes"))
                        .contains("+++ b/app.py")
                        .doesNotContain("hidden"));

        cli.in(git)
                .upload(Sarif.of(FLAW.reading(null)).by("gitleaks"), "--changes-from", first)
                .exits(0);
        assertThat(relay.lastPost().part("changes")).contains("+++ b/app.py").doesNotContain("hidden");
    }

    @Test
    void theChangesCanBeLimitedToPositionsOrLeftOut() throws IOException {
        GitFolder git = scannedRepository();
        git.write("app.py", "changed()").commit();

        cli.in(git).upload(Sarif.of(FLAW), "--changes=positions", "--dry-run").exits(0);
        assertThat(relay.lastPost().part("changes")).contains("@@ -1,6 +1 @@").doesNotContain("changed()");

        cli.in(git).upload(Sarif.of(FLAW), "--changes=none").exits(0);
        assertThat(relay.lastPost().part("changes")).isNull();
    }
}
