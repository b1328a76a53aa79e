package dev.merlon.domain.scan;

import dev.merlon.domain.Evidence;
import dev.merlon.domain.FindingDetails;
import dev.merlon.domain.FindingIdentity;
import dev.merlon.domain.Kind;
import dev.merlon.domain.LeakedSecret;
import dev.merlon.domain.Location;
import dev.merlon.domain.Severity;
import dev.merlon.domain.packages.Advisory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One result of a scan. An import matches it to an existing finding, or creates a new one.
 *
 * @param suppression null unless the report suppresses the result; then the reason, which may be empty
 * @param advisories the advisories of a vulnerable package or image
 * @param secret set only for credentials and sensitive data
 */
public record Observation(
        Kind kind,
        FindingIdentity identity,
        String ruleId,
        Severity severity,
        Location location,
        FindingDetails details,
        Evidence evidence,
        @Nullable String suppression,
        List<Advisory> advisories,
        @Nullable LeakedSecret secret) {

    public Observation withIdentity(FindingIdentity given) {
        return new Observation(
                kind, given, ruleId, severity, location, details, evidence, suppression, advisories, secret);
    }
}
