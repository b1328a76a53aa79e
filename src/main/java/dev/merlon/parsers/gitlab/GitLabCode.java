package dev.merlon.parsers.gitlab;

import dev.merlon.domain.Kind;
import dev.merlon.domain.Location;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.mapping.CodeResult;
import dev.merlon.parsers.mapping.CodeRule;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.secrets.SecretResult;
import java.util.List;
import java.util.Set;

/** The results of SAST and of secret detection. Early SAST reports also hold those of secret scanners. */
final class GitLabCode implements GitLabResults {
    private final GitLabHeader header;
    private final ReadOptions options;
    private final boolean isSecretDetection;
    private final Scan scan;
    private final ReportSink.Results results;
    private final RepositoryPaths paths;

    GitLabCode(GitLabHeader header, ReadOptions options, ReportSink sink) {
        this.header = header;
        this.options = options;
        this.isSecretDetection = header.type().equals("secret_detection");
        this.scan = header.toScan(ScanSubject.REPOSITORY, isSecretDetection ? SecretResult.KINDS : Set.of(Kind.CODE));
        this.results = sink.startScan(scan);
        this.paths = new RepositoryPaths(options, sink);
    }

    @Override
    public void add(GitLabVulnerability vulnerability) {
        if (vulnerability.ruleId().isEmpty()) {
            results.skip("the result has no identifier");
            return;
        }
        Json place = vulnerability.location();
        String path = paths.findingPath(FilePath.of(place.text("file")));
        Location location = CodeResult.location(path, place.intOrZero("start_line"), place.intOrZero("end_line"), 0);
        boolean isSecret = isSecretDetection
                || CodeResult.isSecretScanner(
                        vulnerability.json().get("identifiers").at(0).keyword("type"));
        results.add(isSecret ? secret(vulnerability, location) : code(vulnerability, location));
    }

    @Override
    public void finish() {
        if (header.isEvidence()) {
            List<String> rules = header.rules();
            results.covered(
                    rules.isEmpty()
                            ? Coverage.everything()
                            : Coverage.everything().onlyRules(rules));
        }
    }

    private Observation code(GitLabVulnerability vulnerability, Location location) {
        String description = (vulnerability.description() + "\n\n" + vulnerability.solution()).strip();
        CodeRule rule = CodeRule.of(
                vulnerability.ruleId(),
                vulnerability.title(),
                description,
                "",
                vulnerability.cwes(),
                List.of(),
                vulnerability.references());
        return new CodeResult(rule, vulnerability.severity(), location, vulnerability.title())
                .snippet(vulnerability.json().text("raw_source_code_extract"))
                .logicalLocation(String.join(".", vulnerability.location().textsOf("class", "method")))
                .toObservation(scan);
    }

    private Observation secret(GitLabVulnerability vulnerability, Location location) {
        Json commit = vulnerability.location().get("commit");
        // A scan of the working tree gives a commit of zeros.
        String sha = commit.text("sha").replaceFirst("^0++$", "");
        return new SecretResult(vulnerability.ruleId(), location)
                .value(vulnerability.json().text("raw_source_code_extract"))
                .description(vulnerability.title())
                .commit(sha, commit.text("author"), commit.text("date"))
                .severity(vulnerability.severity())
                .toObservation(options.kind());
    }
}
