package dev.merlon.parsers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.domain.CodeDetails;
import dev.merlon.domain.FindingDetails;
import dev.merlon.domain.FindingIdentity;
import dev.merlon.domain.Kind;
import dev.merlon.domain.cloud.CloudAuditSummary;
import dev.merlon.domain.migration.PeerExport;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.packages.ListedPackage;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.KnownFinding;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.vex.VexStatement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Parses a report and records the output. In fixtures, {@code '} stands for a double quote and {@code ´} for an
 * apostrophe.
 */
public final class Recording implements ReportSink, ReportSink.Results {
    static final ReadOptions DETECT = new ReadOptions(null, "acme/shop", "", "", "", null, 200);

    final List<Scan> scans = new ArrayList<>();
    public final List<Observation> observations = new ArrayList<>();
    final List<Observation> silenced = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();
    final List<String> skips = new ArrayList<>();
    final List<String> unscanned = new ArrayList<>();
    final List<ListedPackage> listed = new ArrayList<>();
    final List<FindingIdentity> passed = new ArrayList<>();
    public final List<FindingIdentity> undecided = new ArrayList<>();
    final List<Coverage> coverages = new ArrayList<>();
    public final List<CloudAuditSummary> audits = new ArrayList<>();
    PeerExport export;
    final List<String> unevaluated = new ArrayList<>();
    final List<VexStatement> statements = new ArrayList<>();
    String failedAtEnd;
    int missingSeverities;
    int results;
    boolean hasInventory;
    String format = "";

    static String json(String fixture) {
        return fixture.replace('\'', '"').replace('´', '\'');
    }

    static Recording read(String fixture) {
        return read(fixture, DETECT);
    }

    /** Reads a file in {@code docs/examples}. */
    static Recording example(String name) {
        Recording recording = new Recording();
        recording.format = new ReportReader().read(Path.of("docs/examples", name), DETECT, recording);
        return recording;
    }

    static Recording read(String fixture, ReadOptions options) {
        return read(new ReportReader(), json(fixture).getBytes(UTF_8), options);
    }

    static Recording read(ReportReader reports, byte[] bytes, ReadOptions options) {
        try {
            Path file = Files.write(Files.createTempFile("report", null), bytes);
            try {
                Recording recording = new Recording();
                recording.format = reports.read(file, options, recording);
                return recording;
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Builds a SARIF report with one run that has these rules, results and extra fields. */
    static String sarif(String rules, String results, String... fields) {
        return "{'version':'2.1.0','runs':[{'results':[%s],'tool':{'driver':{'name':'Probe','rules':[%s]}}%s}]}"
                .formatted(results, rules, fields.length == 0 ? "" : "," + String.join(",", fields));
    }

    /** The {@code locations} field of a SARIF result on line 7. */
    static String at(String uri, String snippet) {
        return "'locations':[{'physicalLocation':{'artifactLocation':{'uri':'%s'},'region':{'startLine':7,'snippet':{'text':'%s'}}}}]"
                .formatted(uri, snippet);
    }

    static CodeDetails details(Observation observation) {
        return (CodeDetails) observation.details();
    }

    Observation only() {
        assertThat(observations).hasSize(1);
        return observations.get(0);
    }

    String failure() {
        assertThat(scans).hasSize(1);
        return failedAtEnd != null ? failedAtEnd : scans.get(0).failure();
    }

    /** Whether this report covers a finding from an earlier report, and so could close it. */
    boolean covers(Observation earlier) {
        KnownFinding finding = new KnownFinding() {
            @Override
            public Kind kind() {
                return earlier.kind();
            }

            @Override
            public String ruleId() {
                return earlier.ruleId();
            }

            @Override
            public String path() {
                return earlier.location().path();
            }

            @Override
            public <T extends FindingDetails> T details(Class<T> type) {
                return type.cast(earlier.details());
            }
        };
        return !unscanned.contains(finding.path())
                && !unevaluated.contains(finding.ruleId())
                && coverages.stream()
                        .anyMatch(coverage -> coverage.covers(finding)
                                && (coverage.files() == null
                                        || coverage.files().paths().contains(finding.path())));
    }

    @Override
    public void finishAudit(CloudAuditSummary summary) {
        audits.add(summary);
    }

    @Override
    public void failed(String cause) {
        failedAtEnd = cause;
    }

    @Override
    public void unevaluated(String ruleId) {
        unevaluated.add(ruleId);
    }

    @Override
    public void severityMissing() {
        missingSeverities++;
    }

    @Override
    public Results startScan(Scan scan) {
        scans.add(scan);
        return this;
    }

    @Override
    public void warn(String warning) {
        warnings.add(warning);
    }

    @Override
    public void addStatements(List<VexStatement> added) {
        statements.addAll(added);
    }

    @Override
    public void addExport(PeerExport added) {
        export = added;
    }

    @Override
    public List<VexStatement> findStatementsWithoutFinding() {
        return statements;
    }

    @Override
    public void unscanned(String path) {
        unscanned.add(path);
    }

    @Override
    public Consumer<ListedPackage> openInventory(ContainerImage image) {
        hasInventory = true;
        return listed::add;
    }

    @Override
    public void add(Observation observation, int gathered) {
        results += gathered;
        observations.add(observation);
    }

    @Override
    public void silenced(Observation observation) {
        silenced.add(observation);
    }

    @Override
    public void skip(String cause) {
        skips.add(cause);
    }

    @Override
    public void passed(Kind kind, FindingIdentity identity) {
        passed.add(identity);
    }

    @Override
    public void undecided(Kind kind, FindingIdentity identity) {
        undecided.add(identity);
    }

    @Override
    public void covered(Coverage coverage) {
        coverages.add(coverage);
    }
}
