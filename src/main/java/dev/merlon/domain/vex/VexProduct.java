package dev.merlon.domain.vex;

import dev.merlon.domain.packages.Distribution;
import dev.merlon.domain.versions.VersionRange;
import dev.merlon.domain.versions.Versions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The software that a statement is about. It is stored as JSON, so the components must keep their names.
 *
 * @param image null unless the statement is about an image, or about a package in one
 * @param component the package or application; null for a whole image or repository
 * @param coversAllPackages whether the product is the scanned application itself, and so includes its dependencies
 * @param excludesImages whether the statement is only about the dependencies in a repository's own files
 */
public record VexProduct(
        @Nullable Image image, @Nullable Component component, boolean coversAllPackages, boolean excludesImages) {

    /**
     * An image. The tag and the digest are empty if the statement does not give them.
     *
     * @param isShortName whether the name is only the last segment of the image's path
     */
    public record Image(String name, boolean isShortName, String tag, String digest) {}

    /**
     * A package or an application.
     *
     * @param ecosystem a package URL's type, or {@code generic} if the document gives only a name
     * @param versions one version, a {@code vers:} range, or empty for every version
     * @param distribution null unless its package URL names one
     */
    public record Component(
            String ecosystem,
            String name,
            String versions,
            @Nullable Distribution distribution) {
        /** The ecosystem of a package that is known only by its {@code bom-ref}, which is then its name. */
        public static final String SBOM_REF = "bom-ref";

        public boolean needsSbom() {
            return ecosystem.equals(SBOM_REF);
        }

        public Component withVersions(String other) {
            return new Component(ecosystem, name, other, distribution);
        }

        /** Whether a version is certainly among these. A constraint that only overlaps them is not. */
        public boolean includes(String versionsEcosystem, String version) {
            if (versions.isEmpty() || versions.equals(version)) {
                return true;
            }
            Optional<VersionRange> range = Versions.isExact(versions)
                    ? Optional.of(VersionRange.of(List.of(versions)))
                    : VersionRange.parse(versions);
            return range.isPresent() && range.get().match(versionsEcosystem, version) == VersionRange.Match.INSIDE;
        }
    }

    /** Returns a short text for people, such as {@code acme-router 2.1.0 in acme/shop:1.4}. */
    public String describe() {
        List<String> parts = new ArrayList<>();
        if (component != null) {
            parts.add((component.name() + " " + component.versions()).strip());
        }
        if (image != null) {
            parts.add(image.name()
                    + (image.tag().isEmpty() ? "" : ":" + image.tag())
                    + (image.digest().isEmpty() ? "" : "@" + image.digest()));
        }
        return parts.isEmpty() ? "the whole product" : String.join(" in ", parts);
    }
}
