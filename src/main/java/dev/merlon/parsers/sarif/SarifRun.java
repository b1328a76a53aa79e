package dev.merlon.parsers.sarif;

import com.google.common.collect.Iterables;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.ByteCounter;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.JsonCursor;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.ReportTimes;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.ScanOutcome;
import dev.merlon.parsers.mapping.SilencedCounts;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.mapping.UnscannedFiles;
import dev.merlon.parsers.packages.PackageCollector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Everything in one SARIF run except its results. */
final class SarifRun {
    private final JsonCursor cursor;
    private final ScanOutcome outcome = new ScanOutcome();
    private final SarifNotifications notifications = new SarifNotifications(outcome);
    private final SarifArtifacts artifacts = new SarifArtifacts();
    private final List<ToolComponent> extensions = new ArrayList<>();
    private final List<ToolComponent> taxonomies = new ArrayList<>();
    private final List<Json> overridesByInvocation = new ArrayList<>();
    private final List<Json> workingDirectories = new ArrayList<>();
    private final List<Json> threadFlowLocations = new ArrayList<>();
    private ToolComponent driver = new ToolComponent();
    private Json bases = Json.ABSENT;
    private Json provenance = Json.ABSENT;
    private Json properties = Json.ABSENT;
    private Json firstResult = Json.ABSENT;
    private AutomationId automationId = AutomationId.parse("");
    private @Nullable Map<String, Integer> banditMetrics;
    private @Nullable Instant startedAt;
    private boolean isUnsuccessful;
    private String defaultLanguage = "";
    private boolean hasResults;
    private final ByteCounter retainedBytes;

    private SarifRun(JsonCursor cursor) {
        this.cursor = cursor;
        this.retainedBytes = new ByteCounter(
                160, "the rules and settings of one SARIF run take more than %d MiB; split the run", cursor::tooLarge);
    }

    static SarifRun read(JsonCursor cursor) {
        cursor.requireObject("a SARIF run is not a JSON object");
        SarifRun run = new SarifRun(cursor);
        while (cursor.next()) {
            run.readField();
        }
        if (run.driver.name().isBlank()) {
            throw cursor.malformed("a run has no tool.driver.name; " + SarifParser.UNSUPPORTED_VERSION);
        }
        if (!run.hasResults) {
            run.outcome.fail("the run has no results array, which in SARIF means that it did not scan");
        }
        return run;
    }

    /** Returns the image that a Snyk Container run names, or empty. */
    String snykImage() {
        return automationId.image();
    }

    /** Starts the scan, and returns the reader for its results. {@code snykImage} may come from an earlier run. */
    SarifResults startScan(String snykImage, ReadOptions options, ReportSink sink) {
        String tool = ScanOutcome.toolName(driver.name());
        SarifClassifier classifier = SarifClassifier.of(tool, properties, firstResult, snykImage, options);
        UriBases uriBases = new UriBases(bases, provenance, workingDirectories);
        RepositoryPaths paths = new RepositoryPaths(options, uriBases.checkouts(), uriBases.scanRoots(), sink);
        ArtifactPathResolver resolver = new ArtifactPathResolver(artifacts, uriBases, paths);
        SarifRuleIndex rules = new SarifRuleIndex(driver, extensions, taxonomies, overridesByInvocation);
        SarifScanTarget target = classifier.target().image() == null
                ? SarifScanTarget.of(tool, uriBases, firstUri(), paths, options)
                : SarifScanTarget.UNKNOWN;
        Set<String> unscanned = notifications.unscanned(resolver);
        // ESLint marks its whole run as unsuccessful when a single file does not parse.
        if (isUnsuccessful && !(tool.equals("eslint") && !unscanned.isEmpty())) {
            outcome.fail("the tool says that its execution was not successful");
        }
        Instant scannedAt = startedAt == null ? automationId.time() : startedAt;
        ScanSubject subject = classifier.target().subject();
        Scan scan = outcome.toScan(tool, driver.version(), automationId.category(), subject, classifier.kinds())
                .withRoot(target.root())
                .withRevision(SarifProvenance.revision(provenance, options.repository(), scannedAt));
        ReportSink.Results results = outcome.startScan(scan, sink);
        unscanned.forEach(new UnscannedFiles(scan, results, sink)::add);
        notifications.unevaluated().forEach(results::unevaluated);
        SarifRuleCoverage ruleCoverage =
                new SarifRuleCoverage(tool, Iterables.concat(List.of(driver), extensions), rules);
        SarifFileCoverage fileCoverage = new SarifFileCoverage(tool, banditMetrics, artifacts, resolver, unscanned);
        SarifRunCoverage coverage = new SarifRunCoverage(tool, target, ruleCoverage, fileCoverage);
        SarifCodeMapper codeMapper = new SarifCodeMapper(resolver, Json.array(threadFlowLocations), defaultLanguage);
        PackageCollector packages = new PackageCollector(classifier.target(), results);
        return new SarifResults(scan, classifier, rules, resolver, codeMapper, coverage, packages, results);
    }

    private String firstUri() {
        Json location = firstResult.get("locations").at(0);
        return location.get("physicalLocation").get("artifactLocation").text("uri");
    }

    private void readField() {
        switch (cursor.name()) {
            case "tool" -> cursor.forEachField(this::readToolField);
            case "taxonomies" -> cursor.forEachElement(() -> taxonomies.add(readComponent()));
            case "invocations" -> cursor.forEachElement(this::readInvocation);
            case "artifacts" -> cursor.forEachElement(() -> artifacts.read(cursor));
            case "threadFlowLocations" -> cursor.forEachElement(() -> threadFlowLocations.add(retainValue()));
            case "originalUriBaseIds" -> bases = retainValue();
            case "versionControlProvenance" -> provenance = retainValue();
            case "properties" -> readProperties();
            case "automationDetails" ->
                automationId = AutomationId.parse(cursor.value().text("id"));
            case "defaultSourceLanguage" -> defaultLanguage = Text.cut(cursor.text(), TextLimits.LABEL);
            case "externalPropertyFileReferences" -> {
                if (!cursor.value().list("results").isEmpty()) {
                    outcome.fail("the run keeps results in external property files, which were not sent");
                }
            }
            case "results" -> {
                hasResults = cursor.isArray();
                if (!hasResults && !cursor.isNull()) {
                    throw cursor.malformed("a SARIF run's results are not an array");
                }
                cursor.forEachElement(() -> firstResult = firstResult.isPresent() ? firstResult : cursor.value());
            }
            default -> {}
        }
    }

    private void readProperties() {
        properties = cursor.fields(name -> {
            if (name.equals("metrics") && cursor.isObject()) {
                banditMetrics = SilencedCounts.readBanditMetrics(cursor, retainedBytes);
            }
            return SarifClassifier.IMAGE_PROPERTIES.contains(name);
        });
    }

    private void readToolField(String name) {
        if (name.equals("driver")) {
            driver = readComponent();
        } else if (name.equals("extensions")) {
            cursor.forEachElement(() -> extensions.add(readComponent()));
        }
    }

    private ToolComponent readComponent() {
        retainedBytes.add(ToolComponent.EMPTY_BYTES);
        return new ToolComponent(cursor, this::retainValue);
    }

    private void readInvocation() {
        retainedBytes.add(Long.BYTES);
        int invocation = overridesByInvocation.size();
        overridesByInvocation.add(Json.ABSENT);
        cursor.forEachField(name -> {
            switch (name) {
                case "executionSuccessful" ->
                    isUnsuccessful |= cursor.text().strip().equalsIgnoreCase("false");
                case "toolExecutionNotifications" -> cursor.forEachElement(() -> readNotification(false));
                case "toolConfigurationNotifications" -> cursor.forEachElement(() -> readNotification(true));
                case "startTimeUtc", "endTimeUtc" ->
                    startedAt = ObjectUtils.min(startedAt, ReportTimes.parseAssumingUtc(cursor.text()));
                case "ruleConfigurationOverrides" -> overridesByInvocation.set(invocation, retainValue());
                case "workingDirectory" -> workingDirectories.add(retainValue());
                default -> {}
            }
        });
    }

    private void readNotification(boolean isConfiguration) {
        long before = cursor.bytesRead();
        if (notifications.add(cursor.value(), isConfiguration)) {
            retainedBytes.add(cursor.bytesRead() - before);
        }
    }

    /** Loads a value that stays in memory until the run's last result has been read. */
    private Json retainValue() {
        long before = cursor.bytesRead();
        Json value = cursor.value();
        retainedBytes.add(cursor.bytesRead() - before);
        return value;
    }
}
