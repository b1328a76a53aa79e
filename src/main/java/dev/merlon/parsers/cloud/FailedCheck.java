package dev.merlon.parsers.cloud;

import dev.merlon.domain.Evidence;
import dev.merlon.domain.FindingIdentity;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Location;
import dev.merlon.domain.Severity;
import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.cloud.CloudDetails;
import dev.merlon.domain.cloud.ComplianceControl;
import dev.merlon.domain.scan.Observation;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.CodeRule;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.redaction.Redactor;
import dev.merlon.redaction.SecretNames;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Builds the observation for a failed cloud check. Every part is optional. */
public final class FailedCheck {
    private static final int MAX_TAGS = 100;
    private static final int MAX_CONTROLS = 200;

    private final CloudCheck check;
    private final Severity severity;
    private final Map<String, Object> facts = new TreeMap<>();
    private String title = "";
    private String message = "";
    private String description = "";
    private String category = "";
    private String ruleUrl = "";
    private List<ComplianceControl> controls = List.of();
    private @Nullable String suppression;
    private @Nullable String distinctFacts;
    private String distinctText = "";
    private boolean isFromEarlierPage;

    public FailedCheck(CloudCheck check, Severity severity) {
        this.check = check;
        this.severity = severity;
    }

    public FailedCheck title(String text) {
        title = text;
        return this;
    }

    /** Sets what is wrong with this particular resource. */
    public FailedCheck message(String text) {
        message = text;
        return this;
    }

    /** Sets the rule's explanation, which is the same for all resources. */
    public FailedCheck description(String text) {
        description = text;
        return this;
    }

    public FailedCheck category(String text) {
        category = text;
        return this;
    }

    public FailedCheck ruleUrl(String url) {
        ruleUrl = url;
        return this;
    }

    public FailedCheck controls(List<ComplianceControl> cited) {
        controls = cited.stream().distinct().limit(MAX_CONTROLS).toList();
        return this;
    }

    /** Marks the failure as muted by the report. The reason may be empty, and null means not muted. */
    public FailedCheck suppression(@Nullable String reason) {
        suppression = reason;
        return this;
    }

    /**
     * Distinguishes failures that a report gives under the same check and id.
     *
     * @param facts such as the package; a failure with different facts is a different finding
     * @param text separates failures with equal facts, but may be reworded without creating a new finding
     */
    public FailedCheck distinguishedBy(String facts, String text) {
        distinctFacts = facts;
        distinctText = text;
        return this;
    }

    /** See {@link CloudDetails#isFromEarlierPage}. */
    public FailedCheck fromEarlierPage(boolean morePagesFollow) {
        isFromEarlierPage = morePagesFollow;
        return this;
    }

    public FailedCheck advice(String text) {
        return text.isBlank() ? this : fact(CloudDetails.ADVICE, redact(text, TextLimits.DESCRIPTION));
    }

    public FailedCheck tags(Map<String, String> tags) {
        Map<String, String> kept = new TreeMap<>();
        for (String key : tags.keySet().stream().sorted().limit(MAX_TAGS).toList()) {
            String value =
                    SecretNames.isSecret(key) ? Redactor.MASK : redact(tags.getOrDefault(key, ""), TextLimits.TITLE);
            kept.put(redact(key, TextLimits.LABEL), value);
        }
        return kept.isEmpty() ? this : fact(CloudDetails.TAGS, kept);
    }

    /** Sets the actual and expected settings, as JSON values. The caller must have shortened and masked them. */
    public FailedCheck configuration(Map<String, ?> current, Map<String, ?> expected) {
        if (!current.isEmpty()) {
            fact(CloudDetails.CURRENT_CONFIG, current);
        }
        return expected.isEmpty() ? this : fact(CloudDetails.EXPECTED_CONFIG, expected);
    }

    CloudCheck check() {
        return check;
    }

    public Observation toObservation(CloudAccount account) {
        CloudDetails details = new CloudDetails(
                account,
                check.resource(),
                redact(Text.firstNonBlank(title, check.ruleId()), TextLimits.TITLE),
                redact(message, TextLimits.MESSAGE),
                Text.cut(category, TextLimits.LABEL),
                CodeRule.isHttpUrl(ruleUrl) ? Redactor.TEXT.mask(ruleUrl, TextLimits.NAME) : "",
                controls,
                isFromEarlierPage ? true : null);
        return new Observation(
                Kind.CLOUD,
                identity(account),
                Text.cutWithHash(check.ruleId(), TextLimits.NAME),
                severity,
                Location.NONE,
                details,
                new Evidence(redact(description, TextLimits.DESCRIPTION), facts),
                suppression == null ? null : redact(suppression, TextLimits.MESSAGE),
                List.of(),
                null);
    }

    private FindingIdentity identity(CloudAccount account) {
        FindingIdentity plain = check.identity(account.provider());
        if (distinctFacts == null) {
            return plain;
        }
        String fingerprint = String.join("\n", plain.ruleKey(), plain.locationKey(), distinctFacts, distinctText);
        return new FindingIdentity(
                plain.ruleKey(), plain.locationKey(), fingerprint, distinctFacts, plain.fallback(), plain.perTool());
    }

    private FailedCheck fact(String name, Object value) {
        facts.put(name, value);
        return this;
    }

    private static String redact(String text, int limit) {
        return Redactor.CLOUD.mask(text.strip(), limit);
    }
}
