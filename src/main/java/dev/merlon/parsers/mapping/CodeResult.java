package dev.merlon.parsers.mapping;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.domain.ChecksRun;
import dev.merlon.domain.CodeDetails;
import dev.merlon.domain.Evidence;
import dev.merlon.domain.FindingIdentity;
import dev.merlon.domain.Kind;
import dev.merlon.domain.LeakedSecret;
import dev.merlon.domain.Location;
import dev.merlon.domain.Severity;
import dev.merlon.domain.code.FlaggedCode;
import dev.merlon.domain.packages.Advisory;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.scan.Scan;
import dev.merlon.parsers.input.Text;
import dev.merlon.redaction.CodeRedactor;
import dev.merlon.redaction.CodeRedactor.Exposure;
import dev.merlon.redaction.Excerpts;
import dev.merlon.redaction.Redactor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Builds the observation for one result about code. Every format uses it, so that a flaw gets the same identity in all
 * of a tool's formats, and so that secrets are masked before anything is stored.
 */
public final class CodeResult {
    /** Ruff describes a rule by the template of its message, as in "Unused import {name}". */
    private static final Pattern PLACEHOLDER = Pattern.compile("(?<![{$/])\\{\\w*+}");

    /** The skip cause for a result that is not an object. */
    public static final String NOT_AN_OBJECT = "the result is not a JSON object";

    private static final List<String> SECRET_SCANNERS = List.of(
            "leaks", "trufflehog", "secret", "ggshield", "gitguardian", "parker", "kingfisher", "credscan", "2ms");

    /** One step of a data flow. */
    public record Step(String path, int line, String message) {}

    private final CodeRule rule;
    private final Severity severity;
    private final Location location;
    private final String message;
    private String snippet = "";
    private String statement = "";
    private String formerSnippet = "";
    private int endColumn;
    private String language = "";
    private String logicalLocation = "";
    private @Nullable String resource;
    private UnaryOperator<FindingIdentity> adjustIdentity = UnaryOperator.identity();
    private final Map<String, Object> extraFacts = new TreeMap<>();
    private List<Step> flow = List.of();
    private @Nullable String fingerprint;
    private @Nullable String suppression;
    private @Nullable SuggestedFix fix;
    private List<String> advisoryIds = List.of();
    private boolean isLeak;
    private @Nullable String moduleRoot;
    private @Nullable String pathOutsideRoot;
    private int silencedCount;
    private @Nullable ChecksRun checksRun;

    public CodeResult(CodeRule rule, Severity severity, Location location, String message) {
        this.rule = rule;
        this.severity = severity;
        this.location = location;
        this.message = message.strip();
    }

    /** Whether the tool, named in lower case, reports nothing but secrets. */
    public static boolean isSecretScanner(String tool) {
        return SECRET_SCANNERS.stream().anyMatch(tool::contains);
    }

    /** Creates a location. If the end line is missing or comes before the start line, the start line is used. */
    public static Location location(String path, int startLine, int endLine, int startColumn) {
        return new Location(path, startLine, startLine == 0 ? 0 : Math.max(startLine, endLine), startColumn);
    }

    /** Shortens a long data flow by dropping its middle, because the sink matters as much as the source. */
    public static <T> List<T> trimFlow(List<T> steps) {
        if (steps.size() <= TextLimits.FLOW_STEPS) {
            return steps;
        }
        List<T> ends = new ArrayList<>(steps.subList(0, TextLimits.FLOW_STEPS / 2));
        ends.addAll(steps.subList(steps.size() - TextLimits.FLOW_STEPS / 2, steps.size()));
        return ends;
    }

    public CodeResult snippet(String snippet) {
        this.snippet = IdentityNormalizer.isPlaceholder(snippet) ? "" : snippet.stripTrailing();
        return this;
    }

    /** Sets the whole statement, starting at the result's first line, if the snippet is only a part of it. */
    public CodeResult statement(String statement) {
        this.statement = statement;
        return this;
    }

    /** Sets the code that the tool's other format quotes for this result, so that a finding from there still matches. */
    public CodeResult formerSnippet(String snippet) {
        this.formerSnippet = snippet;
        return this;
    }

    public CodeResult endColumn(int endColumn) {
        this.endColumn = endColumn;
        return this;
    }

    public CodeResult language(String language) {
        this.language = language;
        return this;
    }

    /** Sets the function, class or resource that contains the flaw. */
    public CodeResult logicalLocation(String logicalLocation) {
        this.logicalLocation = logicalLocation;
        return this;
    }

    /**
     * Marks the snippet as a block of a configuration file. Unless it is empty, the block's address, such as
     * {@code aws_s3_bucket.logs}, then identifies the result in place of its code.
     */
    public CodeResult resource(String address) {
        this.resource = address.strip();
        return logicalLocation(address.strip());
    }

    /** Sets the data flow, from source to sink. */
    public CodeResult flow(List<Step> flow) {
        this.flow = flow;
        return this;
    }

    public CodeResult fingerprint(@Nullable String fingerprint) {
        this.fingerprint = fingerprint;
        return this;
    }

    public CodeResult suppression(@Nullable String reason) {
        this.suppression = reason;
        return this;
    }

    public CodeResult fix(@Nullable SuggestedFix fix) {
        this.fix = fix;
        return this;
    }

    /** Marks the result as a real token or key, for rules whose id does not show that. */
    public CodeResult leak(boolean isLeak) {
        this.isLeak = isLeak;
        return this;
    }

    /** Sets all ids of the advisory, for a result about an advisory that names no package version. */
    public CodeResult advisory(List<String> ids) {
        this.advisoryIds = ids;
        return this;
    }

    /** Sets the folder of the Terraform root that calls the module. A module under two roots has two findings. */
    public CodeResult moduleRoot(String folder) {
        this.moduleRoot = folder;
        return this;
    }

    /** Sets the path to show for a file outside the scan's root. It does not affect the identity. */
    public CodeResult outsideRootAt(@Nullable String path) {
        this.pathOutsideRoot = path;
        return this;
    }

    /** See {@link SilencedCounts}. */
    public CodeResult silencedCount(int count) {
        this.silencedCount = count;
        return this;
    }

    /** Sets how many checks ran, which tells a later scan whether the file was fixed or failed to parse. */
    public CodeResult checksRun(@Nullable ChecksRun checks) {
        this.checksRun = checks;
        return this;
    }

    /** Changes the default identity, for example for a result that is not about a line of code. */
    public CodeResult identifiedAs(UnaryOperator<FindingIdentity> change) {
        this.adjustIdentity = change;
        return this;
    }

    /** Adds a fact to the evidence. The caller must have masked and shortened it. */
    public CodeResult fact(String name, Object value) {
        extraFacts.put(name, value);
        return this;
    }

    public Observation toObservation(Scan scan) {
        CodeRedactor redactor = CodeRedactor.of(exposure(scan.tool()), snippet, TextLimits.SNIPPET);
        String shownMessage = redactor.maskProse(message, TextLimits.MESSAGE);
        String title = redactor.maskProse(rule.title(), TextLimits.TITLE);
        String shownTitle = (title.isEmpty() || PLACEHOLDER.matcher(title).find())
                ? Text.firstNonBlank(firstSentence(shownMessage), title, rule.id())
                : title;
        CodeDetails details = new CodeDetails(
                Text.cut(withCves(shownTitle), TextLimits.TITLE),
                shownMessage,
                rule.category(),
                rule.cwes().isEmpty() ? 0 : rule.cwes().get(0),
                Languages.of(language, location.path()),
                rule.references().isEmpty() ? "" : rule.references().get(0),
                entrypoint(),
                checksRun,
                moduleRoot,
                silencedCount == 0 ? null : silencedCount);
        String shownPath = requireNonNullElse(pathOutsideRoot, location.path());
        boolean isSecret = isLeak || rule.detectsLeaks() || isSecretScanner(scan.tool());
        Map<String, Object> facts = facts(redactor);
        FindingIdentity identity =
                identity(IdentityNormalizer.rule(scan.tool(), rule.id())).withCode(flaggedCode(facts));
        return new Observation(
                Kind.CODE,
                adjustIdentity.apply(identity),
                rule.id(),
                severity,
                new Location(shownPath, location.startLine(), location.endLine(), location.startColumn()),
                details,
                new Evidence(redactor.maskValues(rule.description()), facts),
                suppression == null ? null : redactor.maskValues(Redactor.TEXT.mask(suppression, TextLimits.MESSAGE)),
                advisoryIds.isEmpty() ? List.of() : List.of(new Advisory(Set.copyOf(advisoryIds), severity)),
                // The secret's value is unknown, because the tool shows only the line that contains it.
                isSecret ? new LeakedSecret(null, false, null) : null);
    }

    private String withCves(String title) {
        List<String> cves = advisoryIds.stream()
                .filter(id -> id.startsWith("CVE-") && !title.contains(id))
                .toList();
        return cves.isEmpty() ? title : title + " (" + String.join(", ", cves) + ")";
    }

    private FindingIdentity identity(String check) {
        // Without a file, only the logical location distinguishes two results that have the same message.
        boolean needsLogicalLocation = location.path().isEmpty() && !logicalLocation.isEmpty();
        String fallback = IdentityNormalizer.fallback(message) + (needsLogicalLocation ? " @ " + logicalLocation : "");
        String code = IdentityNormalizer.content(snippet);
        if (resource == null || resource.isEmpty()) {
            String former = IdentityNormalizer.content(formerSnippet);
            return new FindingIdentity(check, location.path(), fingerprint, code, fallback, true, former, null);
        }
        // Blocks may share an address, as a Dockerfile's instructions do. The fingerprint matches unchanged ones first.
        String unchanged = String.join("\n", check, location.path(), resource, code == null ? fallback : code);
        String root = moduleRoot == null || moduleRoot.isEmpty() ? "" : "\n" + moduleRoot;
        FindingIdentity block = new FindingIdentity(
                check, location.path(), fingerprint == null ? unchanged + root : fingerprint, resource, fallback, true);
        return root.isEmpty() ? block : block.withRefinedContent(resource + root);
    }

    private FlaggedCode flaggedCode(Map<String, Object> facts) {
        String whole = statement.isEmpty() ? snippet : statement;
        boolean isShownWhole = whole.equals(facts.getOrDefault("snippet", ""));
        int lastLine = Math.max(location.endLine(), location.startLine() + StringUtils.countMatches(statement, '\n'));
        return new FlaggedCode(
                endColumn, lastLine, isShownWhole ? null : whole, resource != null && !resource.isEmpty());
    }

    private Exposure exposure(String tool) {
        if (isSecretScanner(tool)) {
            return Exposure.BARE;
        }
        return isLeak || rule.isAboutCredentials() ? Exposure.IN_CODE : Exposure.NONE;
    }

    private String entrypoint() {
        if (flow.isEmpty() || flow.get(0).path().isEmpty()) {
            return "";
        }
        Step source = flow.get(0);
        return source.line() == 0 ? source.path() : source.path() + ":" + source.line();
    }

    private Map<String, Object> facts(CodeRedactor redactor) {
        Map<String, Object> facts = new TreeMap<>(extraFacts);
        if (!snippet.isEmpty()) {
            String shown = resource == null
                    ? snippet
                    : Redactor.CONFIGURATION.mask(Excerpts.window(snippet, TextLimits.SNIPPET));
            facts.put("snippet", redactor.maskCode(shown, TextLimits.SNIPPET));
        }
        if (!logicalLocation.isEmpty()) {
            facts.put("logicalLocation", redactor.maskValues(Redactor.TEXT.mask(logicalLocation, TextLimits.TITLE)));
        }
        if (fix != null) {
            facts.put("fix", fix.facts(redactor));
        }
        putUnlessEmpty(facts, "dataFlow", flowFacts(redactor));
        putUnlessEmpty(facts, "cwes", rule.cwes());
        putUnlessEmpty(facts, "references", rule.references());
        putUnlessEmpty(facts, "tags", rule.tags());
        return facts;
    }

    private List<Map<String, Object>> flowFacts(CodeRedactor redactor) {
        return trimFlow(flow).stream()
                .<Map<String, Object>>map(step -> new TreeMap<>(Map.of(
                        "path", step.path(),
                        "line", step.line(),
                        "message", redactor.maskCode(step.message(), TextLimits.LABEL))))
                .toList();
    }

    private static void putUnlessEmpty(Map<String, Object> facts, String name, List<?> values) {
        if (!values.isEmpty()) {
            facts.put(name, values);
        }
    }

    private static String firstSentence(String text) {
        for (int at = 0; at + 1 < text.length(); at++) {
            boolean endsSentence = text.charAt(at) == '.'
                    && text.charAt(at + 1) <= ' '
                    && !text.startsWith("e.g", at - 3)
                    && !text.startsWith("i.e", at - 3);
            if (endsSentence || text.startsWith("\n\n", at)) {
                return oneLine(text.substring(0, endsSentence ? at + 1 : at));
            }
        }
        return oneLine(text);
    }

    private static String oneLine(String text) {
        return text.replace("\r", "").replace('\n', ' ');
    }
}
