package dev.merlon.parsers.secrets;

import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.CodeResult;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.ScanOutcome;

/** Parses the baseline that detect-secrets writes. It has a hash of each secret, and never the value. */
public final class DetectSecretsParser extends ReportParser {
    public DetectSecretsParser() {
        super("detect-secrets", SecretResult.KINDS, CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return signature.hasAll("plugins_used[]", "results");
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        // A baseline is committed and edited later, so its generated_at is not the time of this scan.
        Json header = file.fields((name, cursor) -> name.equals("version") || name.equals("plugins_used"));
        ScanOutcome outcome = new ScanOutcome();
        if (header.list("plugins_used").isEmpty()) {
            outcome.fail("it ran no plugins");
        }
        ReportSink.Results results =
                sink.startScan(outcome.toScan(id(), header.text("version"), "", ScanSubject.REPOSITORY, kinds()));
        results.covered(Coverage.everything());
        RepositoryPaths paths = new RepositoryPaths(options, sink);
        file.forEachField((name, cursor) -> {
            if (name.equals("results")) {
                cursor.requireObject("the baseline's results are not listed by file");
                while (cursor.next()) {
                    String path = paths.findingPath(FilePath.of(Text.clean(cursor.name())));
                    if (!cursor.isArray()) {
                        throw cursor.malformed("a file's secrets are not a list");
                    }
                    cursor.forEachElement(() -> read(cursor.value(), path, options, results));
                }
            }
        });
    }

    private static void read(Json secret, String path, ReadOptions options, ReportSink.Results results) {
        if (secret.text("type").isBlank()) {
            results.skip("the secret has no type");
            return;
        }
        results.add(
                new SecretResult(secret.text("type"), CodeResult.location(path, secret.intOrZero("line_number"), 0, 0))
                        .hash(secret.text("hashed_secret"))
                        .verified(secret.is("is_verified", "true"))
                        .suppression(secret.is("is_secret", "false") ? "Audited as not a secret in the baseline" : null)
                        .toObservation(options.kind()));
    }
}
