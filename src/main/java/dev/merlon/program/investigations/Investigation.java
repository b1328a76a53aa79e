package dev.merlon.program.investigations;

import dev.merlon.domain.Aliased;
import dev.merlon.domain.Ids;
import dev.merlon.inventory.PackageMatcher;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The definition of a threat to search for. It is stored as JSON, and text that was not given is empty. */
public record Investigation(UUID id, GeneralInfo info, String advice, String keywords, Instant createdAt) {
    enum ThreatSeverity implements Aliased {
        CRITICAL,
        HIGH,
        MEDIUM,
        LOW,
        NONE,
        INFORMATIONAL,
        UNKNOWN;

        /** GitHub's advisories say "moderate", and Red Hat's also say "important". */
        @Override
        public Set<String> aliases() {
            return this == MEDIUM ? Set.of("moderate") : this == HIGH ? Set.of("important") : Set.of();
        }
    }

    @Schema(name = "ThreatInvestigationGeneralInfo")
    public record GeneralInfo(
            String title,
            String description,
            List<String> cveIds,
            List<AffectedPackage> affectedPackages,
            String ecosystem,
            List<String> articleLinks,
            @Nullable Double cvss,
            @Nullable ThreatSeverity severity) {}

    boolean hasNoSearchTerms() {
        return info.cveIds.isEmpty() && info.affectedPackages.isEmpty();
    }

    List<PackageMatcher> packageQueries() {
        return info.affectedPackages.stream()
                .map(each -> each.toQuery(info.ecosystem))
                .toList();
    }

    /** Equal for investigations that search for the same advisories and packages. */
    UUID dedupKey() {
        Stream<String> packages = info.affectedPackages.stream().map(each -> each.dedupKey(info.ecosystem));
        List<String> terms = Stream.concat(info.cveIds.stream(), packages)
                .distinct()
                .sorted()
                .toList();
        return Ids.fromName(terms.isEmpty() ? "title " + info.title : String.join("\n", terms));
    }
}
