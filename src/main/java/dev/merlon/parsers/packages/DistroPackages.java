package dev.merlon.parsers.packages;

import static java.util.Objects.requireNonNullElse;

import com.github.packageurl.PackageURL;
import dev.merlon.domain.packages.Distribution;
import dev.merlon.domain.packages.DistroPackage;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.redaction.Redactor;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out the distribution, release and source of a package from what each tool writes. */
public final class DistroPackages {
    /** Matches {@code debian-12}, {@code opensuse-leap-15.5}, and the bare {@code 3.19.1} that Trivy gives Alpine. */
    private static final Pattern NUMBERED_RELEASE = Pattern.compile("(?:(?<name>\\D.*?)-)?(?<release>\\d.*)");

    private static final Pattern SOURCE_RPM = Pattern.compile("(.+)-([^-]++-[^-]+)\\.src\\.rpm");

    private DistroPackages() {}

    /**
     * Combines the qualifiers of the package's URL with a source that the report gives beside it, which takes
     * precedence. A package that no distribution built gets {@link DistroPackage#NONE}.
     */
    public static DistroPackage of(PackageVersion version, String sourceName, String sourceVersion) {
        if (!Ecosystems.isOperatingSystem(version.ecosystem())) {
            return DistroPackage.NONE;
        }
        PackageURL url = PackageNames.parse(version.purl());
        Map<String, String> qualifiers = url == null ? Map.of() : requireNonNullElse(url.getQualifiers(), Map.of());
        String vendor = url == null ? "" : requireNonNullElse(url.getNamespace(), "");

        String distro = qualifiers.getOrDefault("distro", "");
        Matcher numbered = NUMBERED_RELEASE.matcher(distro);
        boolean isNumbered = numbered.matches();
        String codename = distro.substring(distro.lastIndexOf('-') + 1);
        String distribution = Text.firstNonBlank(
                isNumbered ? Text.group(numbered, "name") : "", qualifiers.getOrDefault("os_name", ""), vendor);
        String release = Text.firstNonBlank(
                isNumbered ? numbered.group("release") : "",
                qualifiers.getOrDefault("os_version", ""),
                codename.equalsIgnoreCase(vendor) ? "" : codename);

        String[] upstream = splitUpstream(qualifiers.getOrDefault("upstream", ""));
        return new DistroPackage(
                label(distribution),
                label(release),
                Redactor.IDENTIFIER.mask(
                        Text.clean(Text.firstNonBlank(sourceName, upstream[0]).strip()), TextLimits.LABEL),
                Redactor.IDENTIFIER.mask(
                        PackageNames.canonicalVersion(
                                version.ecosystem(),
                                Text.clean(Text.firstNonBlank(sourceVersion, upstream[1])
                                        .strip())),
                        TextLimits.LABEL));
    }

    /** For a package that Syft read from a package database. Syft names a source only if it differs from the package. */
    public static DistroPackage orOwnSource(PackageVersion version, DistroPackage own) {
        return own.sourceName().isEmpty() && Set.of("deb", "apk").contains(version.ecosystem())
                ? new DistroPackage(
                        own.distribution(),
                        own.release(),
                        Text.cut(version.name(), TextLimits.LABEL),
                        own.sourceVersion())
                : own;
    }

    /** Returns the distribution that the package's URL names, or null if it names none. */
    public static @Nullable Distribution distributionOf(PackageVersion version) {
        DistroPackage own = of(version, "", "");
        return own.distribution().isEmpty() && own.release().isEmpty()
                ? null
                : Distribution.of(own.distribution(), own.release());
    }

    /** Fills in what the package itself does not say from the operating system that the report names. */
    public static DistroPackage inSystem(PackageVersion version, DistroPackage own, String name, String release) {
        String system = label(name);
        boolean isOfSystem = own.distribution().isEmpty() || own.distribution().equals(system);
        if (!Ecosystems.isOperatingSystem(version.ecosystem()) || !isOfSystem) {
            return own;
        }
        return new DistroPackage(
                system, Text.firstNonBlank(own.release(), label(release)), own.sourceName(), own.sourceVersion());
    }

    /** Joins the parts into which Trivy splits a version. Any of them may be empty. */
    public static String fullVersion(String epoch, String version, String release) {
        if (version.isBlank()) {
            return "";
        }
        return (epoch.isEmpty() || epoch.equals("0") ? "" : epoch + ":")
                + version
                + (release.isEmpty() ? "" : "-" + release);
    }

    /** Splits {@code openssl}, {@code openssl@3.0.11-1} or {@code openssl-3.0.7-24.el9.src.rpm} in two. */
    private static String[] splitUpstream(String upstream) {
        Matcher rpm = SOURCE_RPM.matcher(upstream);
        if (upstream.endsWith(".src.rpm") && rpm.matches()) {
            return new String[] {rpm.group(1), rpm.group(2)};
        }
        int at = upstream.indexOf('@');
        return at < 0
                ? new String[] {upstream, ""}
                : new String[] {upstream.substring(0, at), upstream.substring(at + 1)};
    }

    private static String label(String text) {
        return Text.cut(Text.clean(text).strip().toLowerCase(Locale.ROOT), TextLimits.LABEL);
    }
}
