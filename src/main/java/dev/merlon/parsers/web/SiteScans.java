package dev.merlon.parsers.web;

import dev.merlon.domain.Ids;
import dev.merlon.domain.Kind;
import dev.merlon.domain.WebDetails;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanRevision;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.TextLimits;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Starts one scan for each site in a report. */
public final class SiteScans {
    static final Set<Kind> KINDS = Set.of(Kind.PENTEST, Kind.BUG_HUNT);
    static final int MAX_SITES = 10_000;

    private final Map<String, ReportSink.Results> scansBySite = new HashMap<>();
    private final Function<ScanSubject, ReportSink.Results> startScan;

    public SiteScans(
            String tool,
            String version,
            Kind kind,
            @Nullable String failure,
            @Nullable Instant scannedAt,
            ReportSink sink) {
        String shownVersion = WebRule.redact(version, TextLimits.LABEL);
        ScanRevision revision = new ScanRevision("", "", scannedAt, null);
        this.startScan =
                site -> sink.startScan(new Scan(tool, shownVersion, "", site, Set.of(kind), failure, null, revision));
    }

    public SiteScans(Function<ScanSubject, ReportSink.Results> startScan) {
        this.startScan = startScan;
    }

    /** Returns the site that the sender names, or empty. A name that is neither a URL nor a host is unchanged. */
    public static String requestedSite(ReadOptions options) {
        String subject = options.subject().strip();
        WebAddress address = WebAddress.of(subject);
        boolean isHost = !address.scheme().isEmpty() || subject.matches("[\\w.\\[\\]:-]++/?");
        return isHost && !address.host().isEmpty() ? address.site() : subject;
    }

    /** Returns the onboarded application if the sender gave its id, or null. All sites then belong to it. */
    public static @Nullable UUID application(ReadOptions options) {
        return Ids.parse(options.subject().strip()).orElse(null);
    }

    /** Covers one host and port. A scan stream may hold several, such as HTTP and HTTPS, scanned separately. */
    static Coverage originCoverage(String site) {
        return Coverage.everything()
                .only(
                        "site",
                        List.of(origin(site)),
                        finding -> origin(finding.details(WebDetails.class).target()));
    }

    private static String origin(String site) {
        WebAddress address = WebAddress.of(site);
        return address.host() + ":" + address.port();
    }

    static ReportException tooMany() {
        return ReportException.tooLarge("the report covers more than %d sites; split it".formatted(MAX_SITES));
    }

    /** Returns the sink for a site's results. The site is empty if it is unknown. */
    public ReportSink.Results resultsFor(String site) {
        if (scansBySite.size() > MAX_SITES) {
            throw tooMany();
        }
        return scansBySite.computeIfAbsent(
                Text.cutWithHash(site, TextLimits.NAME),
                name -> startScan.apply(new ScanSubject(ScanSubject.Type.SITE, name.isEmpty() ? null : name)));
    }
}
