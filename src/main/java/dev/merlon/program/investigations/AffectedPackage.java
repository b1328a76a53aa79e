package dev.merlon.program.investigations;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.inventory.PackageMatcher;
import dev.merlon.parsers.packages.Ecosystems;
import dev.merlon.parsers.packages.PackageNames;
import dev.merlon.program.ProgramInputs;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A package that a threat affects. The last four fields cite the source of that claim, and are only stored. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@Schema(name = "ThreatInvestigationAffectedPackage")
public record AffectedPackage(
        @Schema(description = "Its name, or a package URL", requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
        String name,

        @Schema(description = "Such as `npm`, `pypi` or `maven`; defaults to the investigation's, or else to any")
        @Nullable
        String ecosystem,

        @Schema(description = "Such as `>=1.3.0, <1.10.0`, or a `vers:` range; every version by default") @Nullable
        String affectedRange,

        @Nullable String attributionType,
        @Nullable String source,
        @Nullable String sourceQuote,
        @Nullable String sourceUrl) {

    private static final int MAX_LINE_LENGTH = 2000;
    private static final Pattern AFTER_PACKAGE_URL = Pattern.compile("\\s+");
    private static final Pattern AFTER_NAME = Pattern.compile("(?<=.)(?:\\s++@?\\s*+|@|(?=[<>=!~^]))");
    private static final Pattern VERS_SCHEME = Pattern.compile("(?i)vers:([\\w.-]+)/");

    /** The {@code vers} schemes and package URL types that do not name one ecosystem. */
    private static final Set<String> NO_ECOSYSTEM = Set.of(Ecosystems.GENERIC, "semver", "all");

    /** Reads a name and any versions after it, as in {@code left-pad <1.3}, {@code left-pad@1.2.0} or {@code six==1.0}. */
    public static AffectedPackage parse(String line) {
        String text = line.strip();
        String[] parts = (text.startsWith("pkg:") ? AFTER_PACKAGE_URL : AFTER_NAME).split(text, 2);
        return new AffectedPackage(parts[0], null, parts.length == 1 ? null : parts[1], null, null, null, null);
    }

    AffectedPackage validated() {
        return new AffectedPackage(
                Validate.name("affectedPackages.name", name, ProgramInputs.MAX_NAME_LENGTH),
                Validate.optionalName("affectedPackages.ecosystem", ecosystem, ProgramInputs.MAX_NAME_LENGTH),
                Validate.optionalName("affectedPackages.affectedRange", affectedRange, MAX_LINE_LENGTH),
                Validate.optionalName(
                        "affectedPackages.attributionType", attributionType, ProgramInputs.MAX_NAME_LENGTH),
                Validate.optionalName("affectedPackages.source", source, MAX_LINE_LENGTH),
                ProgramInputs.text("affectedPackages.sourceQuote", sourceQuote),
                Validate.optionalName("affectedPackages.sourceUrl", sourceUrl, MAX_LINE_LENGTH));
    }

    PackageMatcher toQuery(String defaultEcosystem) {
        PackageVersion parsed = parseName(defaultEcosystem);
        return range().isEmpty() && !parsed.version().isEmpty()
                ? PackageMatcher.admittedBy(parsed.ecosystem(), parsed.name(), parsed.version())
                : PackageMatcher.inRange(parsed.ecosystem(), parsed.name(), "affectedPackages.affectedRange", range());
    }

    /** Equal for different spellings of the same package and range. */
    String dedupKey(String defaultEcosystem) {
        PackageVersion parsed = parseName(defaultEcosystem);
        return parsed.packageKey() + " " + (range().isEmpty() ? parsed.version() : range().replace(" ", ""));
    }

    /** The ecosystem, known to Merlon or not, that an inventory must cover to clear a repository. Empty means any. */
    String ecosystemToCheck(String defaultEcosystem) {
        String known = parseName(defaultEcosystem).ecosystem();
        String ecosystem = known.isEmpty() ? ecosystemName(defaultEcosystem).toLowerCase(Locale.ROOT) : known;
        return NO_ECOSYSTEM.contains(ecosystem) ? "" : ecosystem;
    }

    /** The result has a version only if the name is a package URL that includes one. */
    private PackageVersion parseName(String defaultEcosystem) {
        String text = requireNonNull(name);
        if (text.startsWith("pkg:")) {
            PackageVersion parsed = PackageNames.of(text, "", "", "");
            if (parsed.name().isEmpty()) {
                throw MerlonException.badValue(
                        "affectedPackages.name", text, "is not a package URL, such as pkg:npm/left-pad");
            }
            return parsed;
        }
        String type = purlType(defaultEcosystem);
        return new PackageVersion(type, type.equals("maven") ? text.replace('/', ':') : text, "", "");
    }

    private String range() {
        return requireNonNullElse(affectedRange, "");
    }

    /** An unknown ecosystem matches all of them, so that a typing error cannot produce "not affected". */
    private String purlType(String defaultEcosystem) {
        return Ecosystems.typeOf(ecosystemName(defaultEcosystem), "");
    }

    private String ecosystemName(String defaultEcosystem) {
        Matcher vers = VERS_SCHEME.matcher(range());
        String inferred = vers.lookingAt() ? vers.group(1) : defaultEcosystem;
        return ecosystem == null || ecosystem.isEmpty() ? inferred : ecosystem;
    }
}
