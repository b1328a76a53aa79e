package dev.merlon.parsers.packages;

import dev.merlon.domain.ReportedOccurrences;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.domain.packages.VulnerablePackage;
import dev.merlon.domain.scan.Observation;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds observations for a source that gives one advisory at a time, over several files. */
public final class AdvisoryObservations {
    private AdvisoryObservations() {}

    /** Returns the observation of a package with one advisory. The image is null for a repository's own package. */
    public static Observation of(FoundPackage found, @Nullable ContainerImage image, AdvisoryBuilder advisory) {
        Vulnerability flaw = advisory.build(found.version().ecosystem(), UnaryOperator.identity());
        return of(found.manifest(), image, List.of(new VulnerablePackage(found.version(), null, List.of(flaw))));
    }

    /** Returns the observation of an image's packages or, if the image is null, of the first package. */
    public static Observation of(String manifest, @Nullable ContainerImage image, List<VulnerablePackage> packages) {
        if (image != null) {
            return PackageObservations.container(image, packages, new ReportedOccurrences(List.of(), 0));
        }
        VulnerablePackage only = packages.get(0);
        return PackageObservations.dependency(
                new FoundPackage(only.version(), manifest, 0, null), only.vulnerabilities(), null);
    }
}
