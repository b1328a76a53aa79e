package dev.merlon.imports.migration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import dev.merlon.domain.Kind;
import dev.merlon.domain.ReportedOccurrences;
import dev.merlon.domain.SecretDetails;
import dev.merlon.domain.WebDetails;
import dev.merlon.domain.cloud.CloudDetails;
import dev.merlon.domain.cloud.CloudResource;
import dev.merlon.domain.packages.Advisory;
import dev.merlon.domain.packages.PackageDetails;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.domain.packages.VulnerablePackage;
import dev.merlon.domain.scan.HashedNames;
import dev.merlon.findings.migration.MigratedReportRepository;
import dev.merlon.findings.reports.FindingReport;
import dev.merlon.findings.reports.ReportKeys;
import dev.merlon.infra.StoredJson;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.packages.ImageNames;
import dev.merlon.parsers.packages.PackageNames;
import dev.merlon.redaction.Redactor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Derives the {@link LooseIdentity} of a report, whether it comes from a peer or from a scanner. */
final class LooseIdentities {
    static final long NO_LOCATION = HashedNames.hash("");

    private static final int MAX_TEXT = 300;
    private static final CharMatcher LETTER = CharMatcher.forPredicate(Character::isLetter);
    private static final CharMatcher LETTER_OR_DIGIT = CharMatcher.forPredicate(Character::isLetterOrDigit);
    private static final CharMatcher COSMETIC = CharMatcher.whitespace().or(CharMatcher.anyOf("'\"`,()"));
    private static final Pattern ARN = Pattern.compile("(arn:(?:[^:]*+:){4})(.++)");
    private static final Pattern ADVISORY_IN_PACKAGE = Pattern.compile("(?i)(?:CVE|GHSA)-\\S++ - ");
    private static final Pattern TRIVY_CHECK = Pattern.compile("(?:AVD-)?([A-Z]{2,8})-?0*+(\\d++)");

    private final String tool;
    private final Kind kind;
    private final String rule;
    private final String path;
    private final int line;
    private final int lastLine;
    private final String details;
    private final String evidence;
    private final long secretHash;

    private LooseIdentities(
            String tool,
            Kind kind,
            String ruleId,
            String path,
            int line,
            int lastLine,
            String details,
            String evidence,
            long secretHash) {
        this.tool = tool;
        this.kind = kind;
        this.rule = ruleOf(tool, ruleId);
        this.path = path;
        this.line = line;
        this.lastLine = Math.max(line, lastLine);
        this.details = details;
        this.evidence = evidence;
        this.secretHash = secretHash;
    }

    /** Returns each identity under which a peer may know the report. The first is the most exact. */
    static List<LooseIdentity> of(String tool, FindingReport report) {
        return new LooseIdentities(
                        tool,
                        report.kind(),
                        report.facts().ruleId(),
                        report.location().path(),
                        report.location().startLine(),
                        report.location().endLine(),
                        report.text().details(),
                        report.text().evidence(),
                        report.facts().encryptedValue() == null
                                ? ReportKeys.NONE
                                : report.keys().rule())
                .derive();
    }

    static List<LooseIdentity> of(MigratedReportRepository.Scanned report) {
        return new LooseIdentities(
                        report.tool(),
                        report.kind(),
                        report.ruleId(),
                        report.path(),
                        report.line(),
                        report.lastLine(),
                        report.details(),
                        report.evidence(),
                        report.secretHash())
                .derive();
    }

    /** Returns the keys of those identities. For code, that needs none of the report's JSON. */
    static LongStream keysOf(String tool, FindingReport report) {
        return report.kind() == Kind.CODE || report.kind() == Kind.SUPPLY_CHAIN
                ? LongStream.of(keyOfFile(report.location().path()))
                : of(tool, report).stream().mapToLong(LooseIdentity::key).distinct();
    }

    /** Whether two names may be those of one tool, as "snyk" and "snyk open source" or "npm audit" and "npm-audit" are. */
    static boolean isSameTool(String one, String other) {
        String first = word(one);
        String second = word(other);
        return !first.isEmpty() && !second.isEmpty() && (first.startsWith(second) || second.startsWith(first));
    }

    private List<LooseIdentity> derive() {
        return switch (kind) {
            case CODE, SUPPLY_CHAIN -> List.of(code());
            case CREDENTIAL, SENSITIVE_DATA -> secret();
            case DEPENDENCY, CONTAINER -> packages();
            case PENTEST, BUG_HUNT -> web();
            case CLOUD -> cloud();
        };
    }

    private LooseIdentity code() {
        Map<String, Object> fields = StoredJson.readMap(details);
        String snippet = evidence.contains("\"snippet\"") ? text(StoredJson.readMap(evidence), "snippet") : "";
        // What is masked may be masked differently on the other side.
        String code = snippet.contains(Redactor.MASK) ? "" : Text.cut(COSMETIC.removeFrom(snippet), MAX_TEXT);
        return located(LooseIdentity.Type.CODE, keyOfFile(path), text(fields, "title"), text(fields, "message"), code);
    }

    private List<LooseIdentity> secret() {
        String type = StoredJson.read(details, SecretDetails.class).secretType();
        List<LooseIdentity> identities = new ArrayList<>();
        if (secretHash != ReportKeys.NONE) {
            identities.add(located(LooseIdentity.Type.UNIQUE, secretHash, "", "", ""));
        }
        identities.add(located(LooseIdentity.Type.SECRET, keyOfFile(path), type, "", ""));
        if (evidence.contains('"' + ReportedOccurrences.EVIDENCE_FACT + '"')) {
            Object occurrences = requireNonNull(StoredJson.readMap(evidence).get(ReportedOccurrences.EVIDENCE_FACT));
            for (ReportedOccurrences.Entry other :
                    StoredJson.convert(occurrences, ReportedOccurrences.class).entries()) {
                identities.add(new LooseIdentity(
                        LooseIdentity.Type.SECRET,
                        keyOfFile(other.path()),
                        tool,
                        rule,
                        word(type),
                        "",
                        "",
                        other.path(),
                        requireNonNullElse(other.line(), 0),
                        requireNonNullElse(other.line(), 0),
                        false,
                        "",
                        "",
                        Set.of(),
                        false));
            }
        }
        return identities;
    }

    private List<LooseIdentity> packages() {
        PackageDetails found = StoredJson.read(details, PackageDetails.class);
        List<LooseIdentity> identities = new ArrayList<>();
        if (found.image() != null) {
            identities.add(located(
                    LooseIdentity.Type.UNIQUE,
                    HashedNames.hash("image " + ImageNames.name(found.image())),
                    "",
                    "",
                    ""));
        }
        for (VulnerablePackage vulnerable : found.packages()) {
            String name = PackageVersion.nameKey("pypi", vulnerable.version().name())
                    .replace(':', '/')
                    .replace("@", "");
            identities.add(new LooseIdentity(
                    LooseIdentity.Type.PACKAGE,
                    HashedNames.hash("package " + FilePath.nameOf(name)),
                    tool,
                    "",
                    "",
                    "",
                    "",
                    // Tools name either of a Go module's two files.
                    path.replace("go.sum", "go.mod"),
                    0,
                    0,
                    false,
                    name,
                    PackageNames.bareVersion(vulnerable.version()),
                    vulnerable.vulnerabilities().stream()
                            .flatMap(Vulnerability::ids)
                            .map(Advisory::normalize)
                            .collect(Collectors.toSet()),
                    found.image() != null));
        }
        return identities;
    }

    private List<LooseIdentity> web() {
        WebDetails web = StoredJson.read(details, WebDetails.class);
        String variant = tool.equals("nuclei") ? web.checkVariant() : "";
        // DefectDojo drops the slashes at the start of a path.
        String urlPath = StringUtils.stripEnd("/" + StringUtils.stripStart(web.path(), "/"), "/");
        LongStream keys = web.host().isEmpty()
                ? LongStream.of(NO_LOCATION)
                : LongStream.of(HashedNames.hash("url " + web.host() + urlPath), NO_LOCATION);
        // Of Burp's findings, DefectDojo keeps only the host.
        LongStream ofHost =
                tool.equals("burp") ? LongStream.of(HashedNames.hash("url " + web.host())) : LongStream.empty();
        return LongStream.concat(keys, ofHost)
                .distinct()
                .mapToObj(key -> located(LooseIdentity.Type.WEB, key, web.title(), web.title(), variant))
                .toList();
    }

    /** A peer's title may be the check's title or its message about the resource. */
    private List<LooseIdentity> cloud() {
        CloudDetails cloud = StoredJson.read(details, CloudDetails.class);
        CloudResource resource = cloud.resource();
        String account = cloud.account().id();
        // A short id is unique only within its account and region.
        String scope = account.isEmpty() ? "" : account + " " + resource.region();
        String variant = variantOf(cloud);
        return Stream.of(resource.reference(), asInEndpoint(resource.reference()), resource.id(), "")
                .map(name -> name.toLowerCase(Locale.ROOT))
                .distinct()
                .map(name -> located(
                        LooseIdentity.Type.CLOUD,
                        name.isEmpty() ? NO_LOCATION : HashedNames.hash("resource " + name),
                        cloud.title(),
                        cloud.message(),
                        variant,
                        name.equalsIgnoreCase(resource.id()) ? scope : ""))
                .toList();
    }

    /**
     * One check can fail several times on a resource. Inspector's title then names the package, as in "CVE-2024-1 -
     * curl", and other tools' messages name the container or the remote address. Their digits matter. The brackets keep
     * one variant from counting as a part of another.
     */
    private static String variantOf(CloudDetails cloud) {
        String text = ADVISORY_IN_PACKAGE.matcher(cloud.title()).lookingAt() ? cloud.title() : cloud.message();
        return text.isEmpty()
                ? ""
                : "<" + HashedNames.hash(LETTER_OR_DIGIT.retainFrom(text).toLowerCase(Locale.ROOT)) + ">";
    }

    /** Where DefectDojo keeps an ARN as an endpoint, it has an underscore for each colon and slash after the account. */
    private static String asInEndpoint(String reference) {
        Matcher arn = ARN.matcher(reference);
        return arn.matches() ? arn.group(1) + arn.group(2).replaceAll("[:/]", "_") : reference;
    }

    private LooseIdentity located(LooseIdentity.Type type, long key, String title, String message, String code) {
        return located(type, key, title, message, code, "");
    }

    private LooseIdentity located(
            LooseIdentity.Type type, long key, String title, String message, String code, String name) {
        String letters = Text.cut(LETTER.retainFrom(message).toLowerCase(Locale.ROOT), MAX_TEXT);
        return new LooseIdentity(
                type,
                key,
                tool,
                rule,
                word(title),
                letters,
                code,
                path,
                line,
                lastLine,
                false,
                name,
                "",
                Set.of(),
                false);
    }

    private static long keyOfFile(String path) {
        return HashedNames.hash(FilePath.nameOf(path));
    }

    /** Semgrep puts the folder of its rules before each id, and Trivy has had three spellings of each check. */
    private static String ruleOf(String tool, String id) {
        Matcher check = TRIVY_CHECK.matcher(id);
        if (tool.equals("trivy") && check.matches()) {
            return word(check.group(1) + check.group(2));
        }
        return word(tool.endsWith("grep") ? id.substring(id.lastIndexOf('.') + 1) : id);
    }

    private static String word(String text) {
        return Text.cut(LETTER_OR_DIGIT.retainFrom(text).toLowerCase(Locale.ROOT), MAX_TEXT);
    }

    private static String text(Map<String, Object> fields, String name) {
        return fields.get(name) instanceof String text ? text : "";
    }
}
