package dev.merlon.advisories.matching;

import dev.merlon.domain.FindingId;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.findings.Finding;
import dev.merlon.findings.advisories.FindingAdvisory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Groups a flaw's findings by repository and by image. */
final class AffectedPlaces {
    private final Map<UUID, AdvisoryReport.AffectedRepo> repositories = new LinkedHashMap<>();
    private final Map<FindingId, AdvisoryReport.AffectedImage> images = new LinkedHashMap<>();
    private Severity worstSeverity = Severity.UNKNOWN;

    /** As in the inventory, only a repository's default branch counts, but any release line of an image does. */
    void add(Finding finding, FindingAdvisory advisory) {
        Finding.RepositoryRef repository = finding.repository();
        AdvisoryReport.AffectedUse use = new AdvisoryReport.AffectedUse(
                advisory.packageName(),
                advisory.version(),
                finding.report().location().path(),
                advisory.fixedVersion(),
                finding.id().value(),
                advisory.status());
        if (finding.kind() == Kind.CONTAINER) {
            ContainerImage image = finding.packages().image();
            images.computeIfAbsent(
                            finding.id(),
                            absent -> new AdvisoryReport.AffectedImage(
                                    finding.report().ruleId(),
                                    image.tag(),
                                    image.digest(),
                                    finding.repositoryId(),
                                    repository == null ? null : repository.name(),
                                    new ArrayList<>()))
                    .packages()
                    .add(use);
        } else if (repository != null && finding.report().isDefaultBranch()) {
            repositories
                    .computeIfAbsent(
                            repository.id(),
                            id -> new AdvisoryReport.AffectedRepo(id, repository.name(), new ArrayList<>()))
                    .packages()
                    .add(use);
        }
        worstSeverity = advisory.severity().rank() > worstSeverity.rank() ? advisory.severity() : worstSeverity;
    }

    List<AdvisoryReport.AffectedRepo> repositories() {
        return List.copyOf(repositories.values());
    }

    List<AdvisoryReport.AffectedImage> images() {
        return List.copyOf(images.values());
    }

    Severity worstSeverity() {
        return worstSeverity;
    }
}
