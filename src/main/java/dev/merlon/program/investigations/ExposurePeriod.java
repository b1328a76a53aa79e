package dev.merlon.program.investigations;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.inventory.PackageOccurrence;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A period during which a repository or an image had an affected package version. Unknown text is empty.
 *
 * @param findingId null if only the inventory lists the package
 * @param repositoryId empty if it was imported without a repository
 * @param image empty for a repository's own files
 * @param projectName the folder in a monorepo
 * @param packageName empty for a finding that names a CVE but no package, such as a web scanner's
 * @param isRemediated whether a scan has shown that the version is gone
 * @param lastSeen the time of the first scan without it; or, if it is not remediated, when scans stopped covering it
 */
@Schema(name = "ThreatInvestigationAffectedRepo")
public record ExposurePeriod(
        @Nullable UUID findingId,
        String repositoryId,
        String repositoryName,
        String image,
        String projectName,
        String manifestPath,
        String ecosystem,
        String packageName,
        String version,
        @Nullable Boolean isDirect,
        Instant firstSeen,
        String introducedCommit,
        boolean isRemediated,
        @Nullable Instant lastSeen,
        String removedCommit) {

    /** Converts an inventory entry. Its removal is confirmed if a scan saw the package go. */
    static ExposurePeriod of(PackageOccurrence occurrence, boolean isConfirmed) {
        return new ExposurePeriod(
                null,
                occurrence.repoId(),
                occurrence.repositoryName(),
                occurrence.image(),
                occurrence.projectName(),
                "",
                occurrence.ecosystem(),
                occurrence.name(),
                occurrence.version(),
                occurrence.direct(),
                occurrence.introducedAt(),
                occurrence.introducedByCommit(),
                occurrence.removedAt() != null && isConfirmed,
                occurrence.removedAt(),
                isConfirmed ? requireNonNullElse(occurrence.removedByCommit(), "") : "");
    }

    @JsonIgnore
    boolean isCurrent() {
        return lastSeen == null;
    }

    /** Nothing reports it any more, but no scan has shown that it is gone. */
    @JsonIgnore
    boolean isUnconfirmed() {
        return !isCurrent() && !isRemediated;
    }

    String describe() {
        return packageName.isEmpty() ? "the vulnerability" : (packageName + " " + version).strip();
    }

    /** Equal for the same version of the same package. */
    String versionKey() {
        return ecosystem + ":" + PackageVersion.nameKey(ecosystem, packageName) + " " + version;
    }

    /** Equal for a finding and an inventory entry about the same package version in the same project. */
    List<String> locationKey() {
        return List.of(repositoryId, image, projectName, versionKey());
    }

    ExposurePeriod withStart(Instant time, String commit) {
        return withDates(time, commit, isRemediated, lastSeen, removedCommit);
    }

    ExposurePeriod remediatedAt(Instant time, String commit) {
        return withDates(firstSeen, introducedCommit, true, time, commit);
    }

    ExposurePeriod unconfirmedSince(Instant time) {
        return withDates(firstSeen, introducedCommit, false, time, "");
    }

    ExposurePeriod withRepositoryName(String name) {
        return withOrigin(findingId, name, manifestPath, isDirect);
    }

    /** Adds what only a finding knows to a period from the inventory. */
    ExposurePeriod withFinding(ExposurePeriod reported) {
        Boolean direct = isDirect == null ? reported.isDirect : isDirect;
        return withOrigin(reported.findingId, repositoryName, reported.manifestPath, direct);
    }

    private ExposurePeriod withDates(
            Instant start, String startCommit, boolean remediated, @Nullable Instant end, String endCommit) {
        return new ExposurePeriod(
                findingId,
                repositoryId,
                repositoryName,
                image,
                projectName,
                manifestPath,
                ecosystem,
                packageName,
                version,
                isDirect,
                start,
                startCommit,
                remediated,
                end,
                endCommit);
    }

    private ExposurePeriod withOrigin(
            @Nullable UUID finding, String repository, String manifest, @Nullable Boolean direct) {
        return new ExposurePeriod(
                finding,
                repositoryId,
                repository,
                image,
                projectName,
                manifest,
                ecosystem,
                packageName,
                version,
                direct,
                firstSeen,
                introducedCommit,
                isRemediated,
                lastSeen,
                removedCommit);
    }
}
