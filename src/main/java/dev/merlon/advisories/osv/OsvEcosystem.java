package dev.merlon.advisories.osv;

import dev.merlon.domain.packages.Distribution;
import dev.merlon.parsers.packages.Ecosystems;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An ecosystem whose packages Merlon matches. A distribution has one for each release.
 *
 * @param base OSV's name, which is also the folder in its export
 * @param type the type in the packages' URLs
 * @param release such as {@code 12}, {@code 22.04} or {@code v3.19}; empty for a language, and for all releases
 */
public record OsvEcosystem(String base, String type, String release) {
    private static final Map<String, OsvEcosystem> BY_BASE = Stream.of(
                    "npm",
                    "PyPI",
                    "Maven",
                    "Go",
                    "crates.io",
                    "RubyGems",
                    "Packagist",
                    "NuGet",
                    "Pub",
                    "Debian",
                    "Ubuntu",
                    "Alpine")
            .map(base -> new OsvEcosystem(base, Ecosystems.typeOf(base, Ecosystems.GENERIC), ""))
            .collect(Collectors.toMap(each -> each.base.toLowerCase(Locale.ROOT), each -> each));

    private static final Map<String, OsvEcosystem> LANGUAGES = BY_BASE.values().stream()
            .filter(each -> !each.isDistribution())
            .collect(Collectors.toMap(OsvEcosystem::type, each -> each));

    private static final Pattern NUMBERS = Pattern.compile("v?(\\d{1,4})(?:\\.(\\d{1,4}))?(?:[._\\s].*)?");

    /** Ubuntu Pro extends a release with the same packages. Its FIPS and real-time editions have packages of their own. */
    private static final Pattern UBUNTU_MARKS = Pattern.compile("^pro:|:lts$");

    /** Parses a record's ecosystem. It is empty for one that Merlon does not match. */
    public static Optional<OsvEcosystem> parse(String text) {
        String[] parts = text.toLowerCase(Locale.ROOT).split(":", 2);
        return Optional.ofNullable(BY_BASE.get(parts[0]))
                // A language's suffix names a registry, which package URLs seldom do.
                .flatMap(found -> found.isDistribution() && parts.length > 1
                        ? found.withRelease(UBUNTU_MARKS.matcher(parts[1]).replaceAll(""))
                        : Optional.of(found));
    }

    /** Finds a package's ecosystem, without a release. */
    public static Optional<OsvEcosystem> of(String type, String distribution) {
        return Optional.ofNullable(Ecosystems.isOperatingSystem(type) ? BY_BASE.get(distribution) : LANGUAGES.get(type))
                .filter(found -> found.type.equals(type));
    }

    public boolean isDistribution() {
        return Ecosystems.isOperatingSystem(type);
    }

    /** Takes a release in any spelling, such as {@code 12.4}, {@code bookworm} or {@code 3.19.1}. */
    public Optional<OsvEcosystem> withRelease(String given) {
        Matcher numbers = NUMBERS.matcher(Distribution.numberOf(given));
        if (!numbers.matches() || given.contains(":")) {
            return Optional.empty();
        }
        if (base.equals("Debian")) {
            return Optional.of(new OsvEcosystem(base, type, numbers.group(1)));
        }
        return Optional.ofNullable(numbers.group(2))
                .map(minor -> (base.equals("Alpine") ? "v" : "") + numbers.group(1) + "." + minor)
                .map(number -> new OsvEcosystem(base, type, number));
    }

    /** Returns the ecosystems whose records apply here: this one, and that of all releases. */
    public List<String> applicableNames() {
        return release.isEmpty() ? List.of(base) : List.of(toString(), base);
    }

    @Override
    public String toString() {
        return release.isEmpty() ? base : base + ":" + release;
    }
}
