package dev.merlon.findings.advisories;

import dev.merlon.domain.Severity;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.findings.Allowlist;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An advisory in one version of a package, on one branch or pull request.
 *
 * @param isLive false if the finding is fixed or archived there
 * @param images the images that the ref's reports scanned; empty unless the finding is about an image
 * @param numbers its rows in {@code finding_advisory}; empty if the reports suppress it
 * @param allowlist null unless one applies on this ref
 * @param severity after the policy's rules, and after an override that covers it
 * @param firstSeenAt null if the reports suppress it
 */
public record AdvisoryOccurrence(
        UUID findingId,
        String ref,
        boolean isLive,
        List<ContainerImage> images,
        PackageVersion version,
        Vulnerability vulnerability,
        List<Integer> numbers,
        @Nullable Allowlist allowlist,
        Severity severity,
        @Nullable Instant firstSeenAt) {}
