package dev.merlon.console.packages;

import dev.merlon.catalog.Repository;
import dev.merlon.console.Display;
import dev.merlon.console.Link;
import dev.merlon.findings.query.FacetValue;
import dev.merlon.infra.paging.Page;
import dev.merlon.inventory.PackageOccurrence;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a search for a package found.
 *
 * @param repository null unless the search is within one
 * @param rangeError why the versions could not be read, or empty text
 * @param openFindings the open findings about a package whose whole name is the search text
 * @param mostVulnerable the dependencies with the most open findings, if there is no search text
 */
public record PackageSearchView(
        @Nullable Repository repository,
        Page<PackageOccurrence> found,
        String rangeError,
        long openFindings,
        List<FacetValue> mostVulnerable) {
    /** Says how the package comes in, as in "Via express › qs · Development". */
    public static String originOf(PackageOccurrence used) {
        String way = Boolean.TRUE.equals(used.direct())
                ? "Direct"
                : !used.dependencyPath().isEmpty()
                        ? "Via " + String.join(" \u203A ", used.dependencyPath())
                        : used.direct() == null ? "" : "Indirect";
        return Display.joined(way, Boolean.TRUE.equals(used.isDevelopment()) ? "Development" : "");
    }

    public static String placeOf(PackageOccurrence used) {
        List<String> manifests = used.manifests();
        return Display.joined(
                used.repoId().isEmpty() ? "" : used.image(),
                manifests.isEmpty()
                        ? used.projectName()
                        : manifests.get(0) + (manifests.size() > 1 ? " and " + (manifests.size() - 1) + " more" : ""));
    }

    public Link findingsOf(String packageName) {
        return Link.FINDINGS
                .with("package", packageName)
                .with("repositoryIds", repository == null ? null : repository.id());
    }
}
