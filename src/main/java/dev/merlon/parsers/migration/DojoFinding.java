package dev.merlon.parsers.migration;

import com.google.common.base.Splitter;
import dev.merlon.domain.PeerNames;
import dev.merlon.domain.Severity;
import dev.merlon.domain.migration.PeerScan;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.ScanOutcome;
import dev.merlon.parsers.mapping.Severities;
import dev.merlon.parsers.mapping.TextLimits;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * Reads one of DefectDojo's findings, from its API or from a row of its CSV export.
 *
 * @param endpoints the page's prefetched endpoints, by id. The client puts them into the finding instead.
 */
record DojoFinding(Json json, Json endpoints) {
    static final String PEER = "DefectDojo";

    /** A parser that reads the tool's name from the file makes a test type such as "CodeQL Scan (SARIF)". */
    private static final Pattern NAMED_TOOL = Pattern.compile("(?<tool>.+?)(?: Scan)? \\((?<type>[^()]+)\\)");

    private static final Pattern FILLER_WORDS = Pattern.compile(
            "(?i)\\b(?:scan|scanner|report|importer|import|json|xml|detailed|analysis|aws|anchore|dockerfile check|v\\d+)\\b\\+?");

    /** These scan types say nothing of the tool that wrote the file. */
    private static final Pattern ANY_TOOL =
            Pattern.compile("(?i)SARIF|Generic Findings Import|GitLab .*|CycloneDX Scan|Dependency Track .*");

    private static final Pattern NAMESPACED_SERVICE = Pattern.compile("[a-z0-9-]++ / [A-Z]\\w*+ / \\S++");

    private static final Map<String, String> TOOLS = Map.of(
            "osv", "osv-scanner",
            "security finding format", "securityhub",
            "github vulnerability", "dependabot");

    String id() {
        return Text.cut(json.text("id").strip(), TextLimits.LABEL);
    }

    /** DefectDojo changes the letter case of each title, so compare it without case. */
    String title() {
        return text("title");
    }

    /** Returns a field's text, without the white space around it. */
    String text(String field) {
        String text = json.text(field);
        return (isCsvRow() ? text.replace(" NEWLINE ", "\n") : text).strip();
    }

    boolean is(String flag) {
        return json.is(flag, "true") || json.is(flag, "1");
    }

    boolean isCsvRow() {
        return json.get("product").isScalar();
    }

    /** Returns the value of a line of the description such as {@code **Rule Id:** aws-key}, or empty. */
    String described(String label) {
        String start = label.toLowerCase(Locale.ROOT) + ":";
        return text("description")
                .lines()
                .filter(line -> Strings.CI.contains(line, label))
                .map(line -> line.replaceFirst("^\\*\\*([^*]*+)\\*\\*", "$1"))
                .filter(line -> Strings.CI.startsWith(line, start))
                .map(line -> line.substring(start.length()).strip())
                .findFirst()
                .orElse("");
    }

    String product() {
        return isCsvRow()
                ? text("product")
                : test().get("engagement").get("product").text("name");
    }

    String testId() {
        return isCsvRow() ? text("test_id") : json.text("test");
    }

    /** Names what was scanned as a whole: the test or, in a cluster, one workload. It is empty if the test is unknown. */
    String scannedUnit() {
        return testId().isEmpty() ? "" : testId() + "\n" + text("service");
    }

    /** DefectDojo's parser for {@code trivy k8s} sets the service to the resource, as in "shop / Deployment / web". */
    boolean isOfTrivyCluster() {
        String service = text("service");
        return service.contains(" / ")
                && scanType().equals("Trivy Scan")
                && (hasNamespacedService()
                        || (described("Target").contains("/")
                                && service.replace(" / ", "/").endsWith(described("Target"))));
    }

    boolean hasNamespacedService() {
        return NAMESPACED_SERVICE.matcher(text("service")).matches();
    }

    String testTitle() {
        return isCsvRow() ? text("test") : test().text("title").strip();
    }

    /** Returns the name of DefectDojo's parser, such as {@code SARIF} or {@code Trivy Scan}. */
    String scanType() {
        Matcher named = NAMED_TOOL.matcher(testType());
        return named.matches() && !testType().endsWith(" Scan") ? named.group("type") : testType();
    }

    /** Returns the scanner as Merlon names it, or empty if the export does not say. */
    String tool() {
        Matcher named = NAMED_TOOL.matcher(testType());
        if (named.matches()) {
            return ScanOutcome.toolName(named.group("tool"));
        }
        if (ANY_TOOL.matcher(testType()).matches()) {
            return "";
        }
        String name = StringUtils.normalizeSpace(
                FILLER_WORDS.matcher(testType().replaceAll("\\(\\w*+\\)", "")).replaceAll(""));
        return TOOLS.getOrDefault(name.toLowerCase(Locale.ROOT), ScanOutcome.toolName(name));
    }

    PeerScan scan() {
        Json engagement = test().get("engagement");
        String category = PeerNames.category(
                isCsvRow() ? text("engagement") : engagement.text("name"),
                scanType(),
                testTitle(),
                isOfTrivyCluster() ? "" : text("service"));
        return new PeerScan(tool(), category, test().text("branch_tag").strip(), ScanSubject.REPOSITORY);
    }

    /** The field {@code date} is the day of discovery, which SLAs count from. {@code created} may add the time of day. */
    @Nullable
    Instant firstSeenAt() {
        Instant day = time("date");
        Instant created = time("created");
        boolean isSameDay =
                day != null && created != null && ExportTimes.dayOf(day).equals(ExportTimes.dayOf(created));
        return day == null || isSameDay ? created : day;
    }

    @Nullable
    Instant time(String field) {
        return ExportTimes.read(json, field, id());
    }

    Severity severity() {
        return Severities.ofWord(text("severity")).orElse(Severity.UNKNOWN);
    }

    List<Integer> cwes() {
        return json.intOrZero("cwe") == 0 ? List.of() : List.of(json.intOrZero("cwe"));
    }

    List<String> vulnerabilityIds() {
        return isCsvRow()
                ? listInCell("vulnerability_ids")
                : json.list("vulnerability_ids").stream()
                        .map(id -> id.textOrOwn("vulnerability_id").strip())
                        .filter(id -> !id.isEmpty())
                        .toList();
    }

    /** Returns the URLs of the endpoints that the export spells out. */
    List<String> urls() {
        return isCsvRow()
                ? listInCell("endpoints")
                : json.list("endpoints").stream()
                        .map(endpoint -> endpoint.isObject() ? endpoint : endpoints.get(endpoint.text()))
                        .filter(endpoint -> !endpoint.text("host").isBlank())
                        .map(DojoFinding::toUrl)
                        .toList();
    }

    private static String toUrl(Json endpoint) {
        String protocol = endpoint.text("protocol");
        int port = endpoint.intOrZero("port");
        return (protocol.isEmpty() ? "" : protocol + "://")
                + endpoint.text("host")
                + (port == 0 ? "" : ":" + port)
                + (endpoint.text("path").isEmpty() ? "" : "/" + StringUtils.stripStart(endpoint.text("path"), "/"));
    }

    /** The CSV export ends a list that it has shortened with three dots. */
    private List<String> listInCell(String column) {
        return Splitter.on(';')
                .trimResults()
                .splitToStream(text(column))
                .map(item -> Strings.CS.removeStart(item, "..."))
                .filter(item -> !item.isEmpty() && !item.endsWith("..."))
                .toList();
    }

    private String testType() {
        String name = isCsvRow() ? text("found_by") : test().get("test_type").text("name");
        return Text.cut(name.strip(), TextLimits.LABEL);
    }

    private Json test() {
        return json.get("related_fields").get("test");
    }
}
