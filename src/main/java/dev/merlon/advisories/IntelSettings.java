package dev.merlon.advisories;

import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Settings for the download of threat intelligence.
 *
 * @param download whether the server downloads anything, or null to leave that to the {@link DownloadSwitch}
 * @param epssUrl the URL of FIRST's EPSS file, or empty to skip it
 * @param kevUrl the URL of CISA's KEV catalog, or empty to skip it
 * @param osvUrl the URL of the folder that holds OSV's export, or empty to skip it
 */
@ConfigurationProperties("merlon.intel")
public record IntelSettings(
        @Nullable Boolean download,

        @DefaultValue("https://epss.empiricalsecurity.com/epss_scores-current.csv.gz")
        String epssUrl,

        @DefaultValue("https://www.cisa.gov/sites/default/files/feeds/known_exploited_vulnerabilities.json")
        String kevUrl,

        @DefaultValue("https://storage.googleapis.com/osv-vulnerabilities")
        String osvUrl) {
    public IntelSettings {
        check("MERLON_INTEL_EPSS_URL", epssUrl);
        check("MERLON_INTEL_KEV_URL", kevUrl);
        check("MERLON_INTEL_OSV_URL", osvUrl);
    }

    /** Returns empty if downloads skip the source. */
    Optional<URI> url(IntelSource source) {
        return Optional.of(source == IntelSource.EPSS ? epssUrl : kevUrl)
                .filter(url -> !url.isBlank())
                .map(URI::create);
    }

    /** Returns the URL of OSV's export with a final slash, or empty if downloads skip it. */
    public Optional<String> osvExport() {
        return Optional.of(Strings.CS.appendIfMissing(osvUrl, "/")).filter(url -> !osvUrl.isBlank());
    }

    private static void check(String name, String url) {
        if (!url.isBlank() && (!url.matches("https?://\\S+") || URI.create(url).getHost() == null)) {
            throw new IllegalArgumentException(name + " must be an http or https URL, or empty");
        }
    }

    /** Returns the hosts that downloads call. */
    List<String> hosts() {
        return Stream.of(osvUrl, epssUrl, kevUrl)
                .filter(url -> !url.isBlank())
                .map(url -> URI.create(url).getHost())
                .distinct()
                .toList();
    }
}
