package dev.merlon.parsers.generic;

import dev.merlon.domain.FindingIdentity;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Location;
import dev.merlon.domain.Severity;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.scan.Scan;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.CodeResult;
import dev.merlon.parsers.mapping.CodeRule;
import dev.merlon.parsers.mapping.CweCollector;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.Severities;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.packages.AdvisoryBuilder;
import dev.merlon.parsers.packages.AdvisoryIds;
import dev.merlon.parsers.packages.FoundPackage;
import dev.merlon.parsers.packages.PackageCollector;
import dev.merlon.parsers.packages.PackageNames;
import dev.merlon.parsers.web.WebAddress;
import dev.merlon.parsers.web.WebResult;
import dev.merlon.parsers.web.WebRule;
import dev.merlon.redaction.Redactor;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** One finding of a generic file, and what it becomes as a code, web or dependency finding. */
final class GenericFinding {
    private static final Pattern WHITE_SPACE = Pattern.compile("[\\s\\h]++");
    private static final Pattern URL_SEPARATOR = Pattern.compile("\\s*+\\n\\s*+|[,; ]++(?=https?://)");
    private static final Pattern LINK = Pattern.compile("https?://[^\\s<>\"]*[^\\s<>\",;.)]");

    /** Bug bounty platforms rate from P1 to P5. */
    private static final List<String> PRIORITIES = List.of("p1", "p2", "p3", "p4", "p5");

    private static final List<Severity> SEVERITY_OF_PRIORITY =
            List.of(Severity.CRITICAL, Severity.HIGH, Severity.MEDIUM, Severity.LOW, Severity.INFORMATIONAL);

    private final Row row;
    private final String date;
    private final Severity severity;
    private final Status status;

    GenericFinding(Row row, TypedDates dates) {
        if (!row.has(Field.TITLE)) {
            throw row.missing(Field.TITLE);
        }
        // A title and nothing else is a heading or a footnote.
        if (row.countFields() == 1) {
            throw row.missing(Field.SEVERITY);
        }
        this.row = row;
        this.date = dates.dateOf(row);
        this.severity = severityOf(row);
        this.status = Status.of(row);
    }

    boolean isFixed() {
        return status == Status.FIXED;
    }

    /** Returns the kind that the finding states, or else the one that the sender asks for, or else the one that fits. */
    Kind kind(@Nullable Kind requested) {
        if (row.has(Field.KIND)) {
            return GenericParser.KINDS.stream()
                    .filter(kind -> kind.toString().equals(row.keyword(Field.KIND)))
                    .findFirst()
                    .orElseThrow(() -> row.invalid(Field.KIND, "code, dependency, pentest or bughunt"));
        }
        if (requested != null) {
            return requested;
        }
        boolean namesRelease = row.has(Field.PURL) || (row.has(Field.PACKAGE) && row.has(Field.VERSION));
        if (namesRelease && row.has(Field.ADVISORY)) {
            return Kind.DEPENDENCY;
        }
        return row.has(Field.URL) && !row.has(Field.FILE) ? Kind.PENTEST : Kind.CODE;
    }

    /** Returns the finding's URLs, or a single empty one if it has none. */
    List<String> urls() {
        List<String> urls = row.all(Field.URL).stream()
                .flatMap(url -> url.isObject() ? Stream.of(urlOf(url)) : URL_SEPARATOR.splitAsStream(url.text()))
                .map(Text::trimTyped)
                .filter(url -> !url.isEmpty())
                .distinct()
                .toList();
        return urls.isEmpty() ? List.of("") : urls;
    }

    Observation asCode(Scan scan, RepositoryPaths paths) {
        String component = (row.text(Field.PACKAGE) + " " + row.text(Field.VERSION)).strip();
        Location location = row.locationIn(path(paths));
        CodeRule rule = CodeRule.of(ruleId(), title(), sections(), "", cwes(), row.list(Field.TAGS), references());
        CodeResult result = new CodeResult(rule, severity, location, Text.firstNonBlank(description(), title()))
                .snippet(row.text(Field.SNIPPET))
                .logicalLocation(component)
                .advisory(advisoryIds())
                .suppression(status.suppression())
                .identifiedAs(plain -> codeIdentity(plain, component));
        facts().forEach(result::fact);
        if (row.has(Field.URL)) {
            Stream<String> urls = urls().stream().limit(TextLimits.ENTRIES);
            result.fact(
                    "urls",
                    urls.map(url -> Redactor.HTTP.mask(url, TextLimits.NAME)).toList());
        }
        return result.toObservation(scan);
    }

    Observation asWeb(String url, Kind kind, @Nullable UUID application) {
        Map<String, Object> facts = facts();
        facts.put("references", WebRule.redact(references()));
        facts.put("tags", WebRule.redact(row.list(Field.TAGS)));
        facts.put("cves", WebRule.redact(advisoryIds()));
        facts.put("impact", WebRule.redact(row.paragraphs(Field.IMPACT), TextLimits.MESSAGE));
        // A tester may paste a request, with its credentials, into the description.
        String description = Redactor.HTTP.mask(description(), TextLimits.DESCRIPTION);
        WebRule.Wording wording = new WebRule.Wording(title(), description, row.paragraphs(Field.REMEDIATION));
        WebRule rule = new WebRule(ruleId(), "", "", severity, wording, cwes(), facts, status.suppression());
        WebAddress address = WebAddress.of(url);
        WebResult result = new WebResult(rule, address.site(), url, address);
        result.probe(row.text(Field.METHOD), row.text(Field.PARAMETER), row.text(Field.PAYLOAD));
        result.proof(row.text(Field.SNIPPET));
        result.note("steps", row.paragraphs(Field.STEPS));
        Observation observation = result.toObservation(kind, application);
        return observation.withIdentity(
                FindingIdentity.of(ruleKey(), observation.identity().locationKey()));
    }

    void addTo(PackageCollector packages, RepositoryPaths paths) {
        PackageVersion version = packageVersion();
        List<String> ids = advisoryIds();
        if (version.name().isEmpty() || ids.isEmpty()) {
            throw row.missing(ids.isEmpty() ? Field.ADVISORY : Field.PACKAGE);
        }
        AdvisoryBuilder advisory = new AdvisoryBuilder(ids.get(0))
                .aliases(ids)
                .severity(severity.name())
                .cvss(row.decimal(Field.CVSS_SCORE), row.text(Field.CVSS_VECTOR), "")
                .epss(row.decimal(Field.EPSS), row.decimal(Field.EPSS_PERCENTILE))
                .fixedIn(row.text(Field.FIXED_VERSION))
                .title(Redactor.TEXT.mask(title(), TextLimits.TITLE))
                .description(Redactor.TEXT.mask(description(), TextLimits.DESCRIPTION))
                .references(WebRule.redact(references()));
        cwes().forEach(cwe -> advisory.cwes("CWE-" + cwe));
        if (row.flag(Field.KNOWN_EXPLOITED, false)) {
            advisory.knownExploited();
        }
        String suppression = status.suppression();
        if (suppression != null) {
            advisory.suppressed(suppression);
        }
        Location location = row.locationIn(path(paths));
        packages.add(new FoundPackage(version, location.path(), location.startLine(), null), advisory);
    }

    FindingIdentity packageIdentity(RepositoryPaths paths) {
        return FindingIdentity.of(packageVersion().packageKey(), path(paths));
    }

    private PackageVersion packageVersion() {
        return PackageNames.of(
                row.text(Field.PURL), row.text(Field.ECOSYSTEM), row.text(Field.PACKAGE), row.text(Field.VERSION));
    }

    /**
     * People reword descriptions, so those are not compared. The fingerprint has one only to pair unchanged findings
     * first, among several with the same title.
     */
    private FindingIdentity codeIdentity(FindingIdentity plain, String component) {
        boolean hasId = stableId() != null;
        String name = hasId ? "" : fold(title()) + "\n" + component;
        String fingerprint = String.join("\n", ruleKey(), name, hasId ? "" : fold(description()));
        return new FindingIdentity(
                ruleKey(), plain.locationKey(), fingerprint, plain.content(), name, true, null, plain.code());
    }

    private String ruleKey() {
        String id = stableId();
        return id == null ? fold(Text.firstNonBlank(row.text(Field.RULE), title())) : "id\n" + fold(id);
    }

    /** A small number is no id, because it is usually the row's number, and changes when a row above is deleted. */
    private @Nullable String stableId() {
        String id = row.plain(Field.ID);
        return id.matches("#?\\d{0,4}(?:[.,]0)?") ? null : id;
    }

    private String ruleId() {
        return Text.firstNonBlank(row.text(Field.RULE), Redactor.TEXT.mask(title(), TextLimits.TITLE));
    }

    private String title() {
        return WHITE_SPACE.matcher(row.text(Field.TITLE)).replaceAll(" ");
    }

    private String description() {
        return row.paragraphs(Field.DESCRIPTION);
    }

    /** Joins the texts for which a code finding has no field of its own. */
    private String sections() {
        return Stream.of(
                        description(),
                        section("Impact", Field.IMPACT),
                        section("Steps to reproduce", Field.STEPS),
                        section("Remediation", Field.REMEDIATION))
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining("\n\n"));
    }

    private String section(String heading, Field field) {
        return row.has(field) ? heading + ": " + row.paragraphs(field) : "";
    }

    private String path(RepositoryPaths paths) {
        return paths.findingPath(FilePath.of(row.text(Field.FILE)));
    }

    private List<Integer> cwes() {
        Stream<String> ids = row.list(Field.CWE).stream().flatMap(WHITE_SPACE::splitAsStream);
        return CweCollector.of(Json.array(
                ids.map(id -> Json.scalar(Strings.CS.removeEnd(id, ".0"))).toList()));
    }

    private List<String> advisoryIds() {
        return row.list(Field.ADVISORY).stream()
                .map(AdvisoryIds::canonical)
                .filter(id -> !id.isEmpty())
                .distinct()
                .sorted()
                .limit(TextLimits.ENTRIES)
                .toList();
    }

    private List<String> references() {
        return LINK.matcher(Text.cut(row.paragraphs(Field.REFERENCES), TextLimits.DESCRIPTION))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private Map<String, Object> facts() {
        Map<String, Object> facts = new TreeMap<>(Map.of(
                "date", date,
                "externalId", Redactor.IDENTIFIER.mask(row.text(Field.ID), TextLimits.LABEL),
                "cvssScore", row.decimal(Field.CVSS_SCORE),
                "cvssVector", Redactor.TEXT.mask(row.text(Field.CVSS_VECTOR), TextLimits.LABEL)));
        facts.values().removeIf(""::equals);
        return facts;
    }

    private static Severity severityOf(Row row) {
        String word = row.keyword(Field.SEVERITY);
        if (!row.has(Field.SEVERITY) || word.equals("unknown")) {
            return Severities.ofScoreOrWord(row.decimal(Field.CVSS_SCORE)).orElse(Severity.UNKNOWN);
        }
        if (PRIORITIES.contains(word)) {
            return SEVERITY_OF_PRIORITY.get(PRIORITIES.indexOf(word));
        }
        // A bare number is rejected, because 1 is the worst on some scales and the mildest on others.
        return Severities.ofLevel(word)
                .orElseThrow(() -> row.invalid(Field.SEVERITY, "critical, high, medium, low or info"));
    }

    /** Reads DefectDojo's form of an endpoint, in which each part of the URL is a field. */
    private static String urlOf(Json endpoint) {
        return (endpoint.text("protocol").isEmpty() ? "" : endpoint.text("protocol") + "://")
                + endpoint.text("host")
                + (endpoint.text("port").isEmpty() ? "" : ":" + endpoint.text("port"))
                + (endpoint.text("path").isEmpty() ? "" : Strings.CS.prependIfMissing(endpoint.text("path"), "/"))
                + (endpoint.text("query").isEmpty() ? "" : "?" + endpoint.text("query"));
    }

    private static String fold(String text) {
        return WHITE_SPACE.matcher(text).replaceAll(" ").toLowerCase(Locale.ROOT);
    }
}
