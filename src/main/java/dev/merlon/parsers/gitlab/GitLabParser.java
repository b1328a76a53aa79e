package dev.merlon.parsers.gitlab;

import dev.merlon.domain.Kind;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import java.util.Set;

/** Parses GitLab's security reports. All kinds share one layout, and differ in what a result's location holds. */
public final class GitLabParser extends ReportParser {
    public GitLabParser() {
        super(
                "gitlab",
                Set.of(
                        Kind.CODE,
                        Kind.DEPENDENCY,
                        Kind.CONTAINER,
                        Kind.CREDENTIAL,
                        Kind.SENSITIVE_DATA,
                        Kind.PENTEST,
                        Kind.BUG_HUNT),
                CleanOutput.REPORT);
    }

    /** GitLab's ZAP-based DAST wrote files that are ZAP reports too. They are detected as those. */
    @Override
    public boolean recognises(FileSignature signature) {
        return hasLayout(signature) && !signature.has("@generated");
    }

    /** This also admits such a ZAP report under the name of this format. */
    @Override
    public boolean mayBeCleanScan(FileSignature signature) {
        return hasLayout(signature);
    }

    private static boolean hasLayout(FileSignature signature) {
        return signature.hasAll("scan.scanner", "scan.type")
                || signature.hasAll("vulnerabilities[].identifiers", "vulnerabilities[].location")
                || signature.hasAll("version", "vulnerabilities[]", "remediations[]");
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        GitLabHeader header = new GitLabHeader(file);
        if (header.hasWarnings()) {
            sink.warn(header.tool() + " reported warnings about its own run");
        }
        if (header.isPartial()) {
            sink.warn("the report is of a partial scan, so no finding is closed");
        }
        GitLabResults results = switch (header.type()) {
            case "sast", "secret_detection" -> new GitLabCode(header, options, sink);
            case "dependency_scanning", "container_scanning", "cluster_image_scanning" ->
                new GitLabPackages(header, options, sink);
            case "dast", "api_fuzzing" -> new GitLabSites(file, header, options, sink);
            case "" -> {
                sink.warn("the report does not say what kind of scan it is of, so no finding is closed");
                yield new GitLabCode(header, options, sink);
            }
            default ->
                throw ReportException.malformed("of GitLab's reports, only those of SAST, secret detection, DAST,"
                        + " API fuzzing, dependency scanning and container scanning can be read");
        };
        file.forEachField((name, cursor) -> {
            if (name.equals("vulnerabilities")) {
                cursor.forEachResult(() -> results.add(new GitLabVulnerability(cursor.value())));
            }
        });
        results.finish();
    }
}
