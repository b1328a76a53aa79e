package dev.merlon.parsers;

import dev.merlon.domain.Kind;
import dev.merlon.domain.scan.Scan;
import dev.merlon.parsers.asff.AsffParser;
import dev.merlon.parsers.bandit.BanditParser;
import dev.merlon.parsers.cargo.CargoAuditParser;
import dev.merlon.parsers.checkov.CheckovParser;
import dev.merlon.parsers.dependabot.DependabotParser;
import dev.merlon.parsers.dependencycheck.DependencyCheckParser;
import dev.merlon.parsers.generic.GenericParser;
import dev.merlon.parsers.gitlab.GitLabParser;
import dev.merlon.parsers.gosec.GosecParser;
import dev.merlon.parsers.grype.GrypeParser;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.ParserMemoryBudget;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.inspector.InspectorParser;
import dev.merlon.parsers.kubebench.KubeBenchParser;
import dev.merlon.parsers.kubescape.KubescapeParser;
import dev.merlon.parsers.migration.DefectDojoExportParser;
import dev.merlon.parsers.migration.DependencyTrackExportParser;
import dev.merlon.parsers.npm.NpmAuditParser;
import dev.merlon.parsers.npm.YarnAuditParser;
import dev.merlon.parsers.npm.YarnNpmAuditParser;
import dev.merlon.parsers.osv.GovulncheckParser;
import dev.merlon.parsers.osv.OsvParser;
import dev.merlon.parsers.pip.PipAuditParser;
import dev.merlon.parsers.prowler.ProwlerParser;
import dev.merlon.parsers.sarif.SarifParser;
import dev.merlon.parsers.sbom.CycloneDxParser;
import dev.merlon.parsers.sbom.SpdxParser;
import dev.merlon.parsers.sbom.SyftParser;
import dev.merlon.parsers.scorecard.ScorecardParser;
import dev.merlon.parsers.secrets.DetectSecretsParser;
import dev.merlon.parsers.secrets.GitleaksParser;
import dev.merlon.parsers.secrets.TruffleHogParser;
import dev.merlon.parsers.semgrep.SemgrepParser;
import dev.merlon.parsers.snyk.SnykParser;
import dev.merlon.parsers.sonarqube.SonarQubeParser;
import dev.merlon.parsers.trivy.TrivyOperatorParser;
import dev.merlon.parsers.trivy.TrivyParser;
import dev.merlon.parsers.vex.CsafParser;
import dev.merlon.parsers.vex.OpenVexParser;
import dev.merlon.parsers.web.BurpParser;
import dev.merlon.parsers.web.NucleiParser;
import dev.merlon.parsers.web.ZapParser;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Detects a report's format and runs its parser. Thread-safe.
 * Add a new parser to the list in the constructor, before {@link GenericParser}. */
public final class ReportReader {
    private static final String EMPTY_FILE =
            "the file is empty, and this tool writes a report even when it finds nothing";

    private final List<ReportParser> parsers;

    public ReportReader() {
        this(List.of(
                new DefectDojoExportParser(),
                new DependencyTrackExportParser(),
                new SarifParser(),
                new SemgrepParser(),
                new TrivyParser(),
                new GrypeParser(),
                new OsvParser(),
                new CycloneDxParser(),
                new SpdxParser(),
                new SyftParser(),
                new SnykParser(),
                new DependabotParser(),
                new DependencyCheckParser(),
                new NpmAuditParser(),
                new YarnAuditParser(),
                new YarnNpmAuditParser(),
                new PipAuditParser(),
                new CargoAuditParser(),
                new GovulncheckParser(),
                new GitLabParser(),
                new NucleiParser(),
                new ZapParser(),
                new GitleaksParser(),
                new TruffleHogParser(),
                new CheckovParser(),
                new ScorecardParser(),
                new ProwlerParser(),
                new AsffParser(),
                new KubescapeParser(),
                new OpenVexParser(),
                new CsafParser(),
                new BanditParser(),
                new GosecParser(),
                new SonarQubeParser(),
                new TrivyOperatorParser(),
                new KubeBenchParser(),
                new InspectorParser(),
                new BurpParser(),
                new DetectSecretsParser(),
                new GenericParser()));
    }

    ReportReader(List<ReportParser> parsers) {
        this.parsers = parsers;
    }

    /** The ids of the known formats. */
    public List<String> formats() {
        return parsers.stream().map(ReportParser::id).toList();
    }

    /**
     * Streams a report into the sink. If this throws, the caller must discard whatever the sink has already received.
     *
     * @return the id of the report's format
     * @throws ReportException if the report cannot be read
     * @throws java.io.UncheckedIOException if the disk fails
     */
    public String read(Path path, ReadOptions options, ReportSink sink) {
        return ParserMemoryBudget.track(() -> read(new ReportFile(path, options.maxNesting()), options, sink));
    }

    private String read(ReportFile file, ReadOptions options, ReportSink sink) {
        String name = options.format();
        ReportParser named = name == null ? null : parserById(name);
        // A file can be in two formats at once, as GitLab's early DAST reports are also ZAP's.
        FileSignature signature =
                FileSignature.of(file, named == null ? seen -> findParser(seen).isPresent() : named::recognises);
        ReportParser parser = named == null ? detect(signature) : verifyFormat(named, signature);
        Kind kind = options.kind();
        if (kind != null && !parser.kinds().contains(kind)) {
            throw ReportException.malformed(
                    "a %s report cannot be read as kind %s; leave out the kind parameter".formatted(parser.id(), kind));
        }
        boolean isMissing = signature.isEmptyFile() && parser.cleanOutput() != ReportParser.CleanOutput.EMPTY_FILE;
        parser.parse(file, options, isMissing ? new FailingSink(sink, EMPTY_FILE) : sink);
        return parser.id();
    }

    private ReportParser parserById(String name) {
        return parsers.stream()
                .filter(parser -> parser.id().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() ->
                        ReportException.malformed("format \"%s\" is not one of %s".formatted(name, knownFormats())));
    }

    private ReportParser detect(FileSignature signature) {
        return findParser(signature)
                .orElseThrow(() ->
                        ReportException.malformed("the report's format is not recognised; " + explain(signature)));
    }

    /** Rejects a file that is not in the named format. The wrong parser would find nothing and close every finding. */
    private ReportParser verifyFormat(ReportParser parser, FileSignature signature) {
        if (parser.recognises(signature) || parser.mayBeCleanScan(signature)) {
            return parser;
        }
        Optional<ReportParser> actual = findParser(signature);
        if (actual.isEmpty() && parser.triesIfNamed(signature)) {
            return parser;
        }
        String hint = actual.map(other -> "it looks like " + other.id()).orElseGet(() -> explain(signature));
        throw ReportException.malformed("the report is not in format %s; %s".formatted(parser.id(), hint));
    }

    private String explain(FileSignature signature) {
        return UnreadableFiles.explain(signature, knownFormats());
    }

    private Optional<ReportParser> findParser(FileSignature signature) {
        return parsers.stream().filter(parser -> parser.recognises(signature)).findFirst();
    }

    private String knownFormats() {
        return String.join(", ", formats());
    }

    /** Marks every scan that a parser starts as failed. */
    private static final class FailingSink extends ForwardingReportSink {
        private final String cause;

        FailingSink(ReportSink sink, String cause) {
            super(sink);
            this.cause = cause;
        }

        @Override
        public Results startScan(Scan scan) {
            Results results = super.startScan(scan);
            results.failed(cause);
            return results;
        }
    }
}
