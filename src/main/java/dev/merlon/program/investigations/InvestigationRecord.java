package dev.merlon.program.investigations;

import static java.util.Objects.requireNonNullElse;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** An investigation with its current result, as the API shows it. */
@Schema(name = "ThreatInvestigation")
public record InvestigationRecord(
        UUID id,
        Type type,
        Status status,

        @Schema(description = "Why it is `INCONCLUSIVE`") @Nullable
        String reason,

        Investigation.GeneralInfo generalInfo,
        @Nullable ThreatImpact clientImpact,
        String advice,
        String keywords,
        Instant createdAt,

        @Schema(description = "When it was created, or when an exposure last began or ended")
        Instant updatedAt) {

    /** What the investigation searches for. One with both advisory ids and packages is of the type CVE. */
    enum Type {
        CVE,
        PACKAGE,
        NOTE
    }

    /** The result. It is inconclusive if nothing is affected now, but some target could not be cleared. */
    public enum Status {
        AFFECTED,
        REMEDIATED,
        NOT_AFFECTED,
        INCONCLUSIVE
    }

    static InvestigationRecord of(
            Investigation investigation, ThreatImpact impact, List<InconclusiveRepo> inconclusive, boolean hasTargets) {
        String reason = inconclusiveReason(investigation, impact.affectedRepos(), inconclusive, hasTargets);
        boolean isNote = investigation.hasNoSearchTerms();
        return new InvestigationRecord(
                investigation.id(),
                isNote ? Type.NOTE : investigation.info().cveIds().isEmpty() ? Type.PACKAGE : Type.CVE,
                reason == null ? status(impact.affectedRepos()) : Status.INCONCLUSIVE,
                reason,
                investigation.info(),
                isNote ? null : impact,
                investigation.advice(),
                investigation.keywords(),
                investigation.createdAt(),
                impact.affectedRepos().stream()
                        .map(period -> requireNonNullElse(period.lastSeen(), period.firstSeen()))
                        .reduce(investigation.createdAt(), BinaryOperator.maxBy(Comparator.naturalOrder())));
    }

    List<ExposurePeriod> periods() {
        return clientImpact == null ? List.of() : clientImpact.affectedRepos();
    }

    /** Returns null if the result is conclusive. */
    private static @Nullable String inconclusiveReason(
            Investigation investigation,
            List<ExposurePeriod> periods,
            List<InconclusiveRepo> inconclusive,
            boolean hasTargets) {
        if (investigation.hasNoSearchTerms()) {
            return "It names no advisory and no package.";
        }
        if (periods.stream().anyMatch(ExposurePeriod::isCurrent)) {
            return null;
        }
        if (inconclusive.isEmpty()) {
            return hasTargets || !periods.isEmpty() ? null : "There is no repository or image to check.";
        }
        InconclusiveRepo first = inconclusive.get(0);
        return "Not cleared: " + first.name() + ", because " + first.reason() + "."
                + (inconclusive.size() == 1 ? "" : " " + (inconclusive.size() - 1) + " more could not be cleared.");
    }

    private static Status status(List<ExposurePeriod> periods) {
        if (periods.isEmpty()) {
            return Status.NOT_AFFECTED;
        }
        return periods.stream().anyMatch(ExposurePeriod::isCurrent) ? Status.AFFECTED : Status.REMEDIATED;
    }
}
