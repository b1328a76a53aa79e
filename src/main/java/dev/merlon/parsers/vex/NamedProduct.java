package dev.merlon.parsers.vex;

import static java.util.Objects.requireNonNullElse;

import com.github.packageurl.PackageURL;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.vex.ExportedProductIds;
import dev.merlon.domain.vex.VexProduct;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.packages.DistroPackages;
import dev.merlon.parsers.packages.Ecosystems;
import dev.merlon.parsers.packages.ImageNames;
import dev.merlon.parsers.packages.PackageNames;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One product or component, as a document identifies it.
 *
 * @param image set only for an image
 * @param component set only for a package, or for something that has just a name
 */
record NamedProduct(Type type, VexProduct.@Nullable Image image, VexProduct.@Nullable Component component) {
    enum Type {
        IMAGE,
        PACKAGE,
        /** It has a name, a CPE or a URL, which may mean an application or a package. */
        UNIDENTIFIED,
        /** The document says that this is the application that it describes. */
        APPLICATION,
        /** A repository in one of Merlon's own exports. */
        REPOSITORY
    }

    private static final Pattern CPE = Pattern.compile("(?i)cpe:(?:2\\.3:|/)[aoh]:[^:]*+:([^:]++)(?::([^:*]*+))?.*+");

    /** Reads a package URL, an image's reference, a CPE or any other id. Returns null if it is blank or malformed. */
    static @Nullable NamedProduct ofId(String text) {
        String id = text.strip();
        if (isPurl(id)) {
            return ofPurl("pkg:" + id.substring("pkg:".length()));
        }
        if (ExportedProductIds.isRepository(id)) {
            return new NamedProduct(Type.REPOSITORY, null, null);
        }
        Matcher cpe = CPE.matcher(id);
        if (cpe.matches()) {
            return ofName(cpe.group(1), requireNonNullElse(cpe.group(2), ""));
        }
        ContainerImage image = ImageNames.of(List.of(id), "", "");
        boolean isImage = !image.digest().isEmpty()
                || !image.tag().isEmpty()
                || !image.registry().isEmpty();
        return isImage && !image.path().isEmpty() ? ofImage(image, false) : ofName(id, "");
    }

    static boolean isPurl(String id) {
        return id.strip().regionMatches(true, 0, "pkg:", 0, "pkg:".length());
    }

    static @Nullable NamedProduct ofName(String name, String versions) {
        PackageVersion named = PackageNames.of("", "", name, versions);
        return named.name().isEmpty() ? null : of(Type.UNIDENTIFIED, named);
    }

    static @Nullable NamedProduct ofSbomRef(String ref) {
        return ref.isEmpty()
                ? null
                : new NamedProduct(
                        Type.PACKAGE, null, new VexProduct.Component(VexProduct.Component.SBOM_REF, ref, "", null));
    }

    /** Returns null if the reference names no image. */
    static @Nullable NamedProduct ofImage(ContainerImage image, boolean isShortName) {
        String name = ImageNames.name(image);
        return name.isEmpty()
                ? null
                : new NamedProduct(
                        Type.IMAGE, new VexProduct.Image(name, isShortName, image.tag(), image.digest()), null);
    }

    /** Returns the image's or the component's name in lower case, or empty for a repository. */
    String name() {
        String name = image != null ? image.name() : component != null ? component.name() : "";
        return name.toLowerCase(Locale.ROOT);
    }

    /** Such a package is never the application, although an image such as {@code nginx} may have its name. */
    boolean isDistributionPackage() {
        return component != null && Ecosystems.isOperatingSystem(component.ecosystem());
    }

    String versions() {
        return component == null ? "" : component.versions();
    }

    NamedProduct withVersions(String versions) {
        String text = Text.cutWithHash(versions.strip(), TextLimits.NAME);
        if (image != null) {
            boolean isDigest = text.startsWith("sha256:");
            return new NamedProduct(
                    type,
                    new VexProduct.Image(image.name(), image.isShortName(), isDigest ? "" : text, isDigest ? text : ""),
                    null);
        }
        return component == null ? this : new NamedProduct(type, null, component.withVersions(text));
    }

    NamedProduct asApplication() {
        return component == null ? this : new NamedProduct(Type.APPLICATION, null, component);
    }

    private static @Nullable NamedProduct ofPurl(String purl) {
        PackageURL url = PackageNames.parse(purl);
        if (url == null) {
            return null;
        }
        if (!url.getType().equals("oci") && !url.getType().equals("docker")) {
            return of(Type.PACKAGE, PackageNames.of(purl, "", "", ""));
        }
        Map<String, String> qualifiers = requireNonNullElse(url.getQualifiers(), Map.of());
        String path = (url.getNamespace() == null ? "" : url.getNamespace() + "/") + url.getName();
        String location = qualifiers.getOrDefault("repository_url", "").replaceAll("^\\w++://|/$", "");
        // The location should end in the image's name, but some tools give only the registry.
        String name =
                location.isEmpty() ? path : ("/" + location).endsWith("/" + path) ? location : location + "/" + path;
        String version = requireNonNullElse(url.getVersion(), "");
        String tag = version.contains(":") || version.isEmpty() ? qualifiers.getOrDefault("tag", "") : version;
        String reference = name + (tag.isEmpty() ? "" : ":" + tag) + (version.contains(":") ? "@" + version : "");
        return ofImage(ImageNames.of(List.of(reference), "", ""), !name.contains("/") && location.isEmpty());
    }

    private static NamedProduct of(Type type, PackageVersion named) {
        return new NamedProduct(
                type,
                null,
                new VexProduct.Component(
                        named.ecosystem(), named.name(), named.version(), DistroPackages.distributionOf(named)));
    }
}
