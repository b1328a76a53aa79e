package dev.merlon.parsers.migration;

import dev.merlon.domain.packages.PackageDetails;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.scan.Observation;
import dev.merlon.parsers.packages.ImageNames;
import dev.merlon.parsers.packages.PackageNames;
import java.util.Locale;

/** Builds what both peers' findings about packages have in common. */
final class PackageFindings {
    private PackageFindings() {}

    /** Merlon has one finding for an image, and one for each version of a package in each manifest. */
    static String groupKey(Observation observation) {
        PackageDetails details = (PackageDetails) observation.details();
        if (details.image() != null) {
            return "image\n" + ImageNames.name(details.image());
        }
        PackageVersion version = details.packages().get(0).version();
        return String.join(
                "\n",
                "package",
                version.name().toLowerCase(Locale.ROOT),
                PackageNames.bareVersion(version),
                observation.location().path());
    }
}
