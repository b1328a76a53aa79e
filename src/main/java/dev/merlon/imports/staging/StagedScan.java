package dev.merlon.imports.staging;

import dev.merlon.domain.Ids;
import dev.merlon.domain.Kind;
import dev.merlon.domain.cloud.CloudAuditSummary;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.ScanRevision;
import dev.merlon.domain.scan.ScanRoot;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.findings.reports.DescriptionRepository;
import dev.merlon.tenancy.TenantContext;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The runs in a report that belong to one scan stream. The results and descriptions are read from the spool file each
 * time they are iterated.
 *
 * @param failure why the tool failed; null if it did not
 * @param observations the number of results, apart from the silenced ones
 * @param unrated how many of those the tool gave no severity
 * @param skipped the number of results that could not be used
 * @param packages null unless the scan lists all of its subject's packages
 * @param advisoryCheck null unless Merlon has matched those packages to its own advisories
 */
public record StagedScan(
        Key key,
        Set<Kind> kinds,
        String toolVersion,
        ScanRevision revision,
        @Nullable String failure,
        int observations,
        int unrated,
        int skipped,
        RunProfile profile,
        ScanCoverage coverage,
        List<CloudAuditSummary> audits,
        @Nullable PackageListing packages,
        @Nullable CheckedPackages advisoryCheck,
        List<StagedResult> results,
        Collection<DescriptionRepository.Description> descriptions) {

    private static final Set<Kind> PACKAGE_KINDS = Set.of(Kind.DEPENDENCY, Kind.CONTAINER, Kind.SUPPLY_CHAIN);

    /** Runs with equal keys belong to the same stream. */
    public record Key(
            ScanSubject.Type subjectType,
            String subjectName,
            String tool,
            String category,
            @Nullable ScanRoot root) {}

    /**
     * Returns the id of what was scanned. A scan that names no subject is of its repository. A named subject's id
     * includes the repository's, so that a token cannot get at another repository's image or site by using its name.
     */
    public UUID subjectId(@Nullable UUID repositoryId) {
        return subjectId(repositoryId, key.subjectType(), key.subjectName());
    }

    public static UUID subjectId(@Nullable UUID repositoryId, ScanSubject.Type type, String name) {
        return name.isEmpty() && repositoryId != null
                ? repositoryId
                : Ids.fromName(TenantContext.current() + "\0" + Objects.toString(repositoryId, "") + "\0" + type + "\0"
                        + name);
    }

    /** Whether it is a list of packages that nothing has checked against advisories, such as a bare SBOM. */
    public boolean isUncheckedPackageList() {
        return isBareList() && (advisoryCheck == null || advisoryCheck.checked() == 0);
    }

    /** Returns how many listed packages Merlon could not check. Without advisories, it trusts a scanner's own check. */
    public int uncheckedPackages() {
        if (advisoryCheck != null) {
            return advisoryCheck.unchecked();
        }
        return packages != null && isBareList() ? packages.size() + packages.unnamed() : 0;
    }

    /** Lets a bare list be recognised when it is sent again, whatever advisories have been loaded in between. */
    public StagedScan withListChecksum() {
        return packages != null && isBareList()
                ? copyWith(profile.withListChecksum(packages.names().stream().sum()), advisoryCheck)
                : this;
    }

    /** A bare list has no results by which to tell it from its siblings, so it takes those of its matches. */
    public StagedScan withAdvisoryCheck(CheckedPackages checked, RunProfile matches) {
        return copyWith(isBareList() ? profile.withResultsOf(matches) : profile, checked);
    }

    private StagedScan copyWith(RunProfile newProfile, @Nullable CheckedPackages checked) {
        return new StagedScan(
                key,
                kinds,
                toolVersion,
                revision,
                failure,
                observations,
                unrated,
                skipped,
                newProfile,
                coverage,
                audits,
                packages,
                checked,
                results,
                descriptions);
    }

    private boolean isBareList() {
        return packages != null
                && PACKAGE_KINDS.containsAll(kinds)
                && !coverage.parts().isEmpty()
                && coverage.parts().stream().noneMatch(Coverage::checksAdvisories);
    }
}
