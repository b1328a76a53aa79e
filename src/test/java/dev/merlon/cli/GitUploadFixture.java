package dev.merlon.cli;

import dev.merlon.testing.Sarif;
import java.io.IOException;

/** Gives a checkout whose first commit has been scanned. */
abstract class GitUploadFixture extends CliFixture {
    static final String[] SOURCE = {"import db", "def search(query):", "    run(query)", "    return 1", "", "x = 2"};

    GitFolder scannedRepository() throws IOException {
        GitFolder git = newRepository();
        git.write("app.py", SOURCE)
                .write("clean.py", "def private_name():", "    private_code(1)")
                .commit();
        cli.in(git).upload(Sarif.of(FLAW)).exits(0);
        return git;
    }
}
