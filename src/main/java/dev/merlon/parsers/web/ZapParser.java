package dev.merlon.parsers.web;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.domain.Kind;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportCursor;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.input.XmlLayout;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/**
 * Parses ZAP's traditional reports, JSON or XML, with or without requests and responses. It takes two passes, because
 * an alert's instances may not fit in memory, and the rest of the alert comes after them.
 */
public final class ZapParser extends ReportParser {
    private static final XmlLayout LAYOUT = new XmlLayout("", Set.of("alerts", "instances", "tags", "insights"));

    public ZapParser() {
        super("zap", SiteScans.KINDS, CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return signature.xmlRoot().getLocalPart().equals("OWASPZAPReport")
                || signature.hasAll("site[].@name", "site[].alerts")
                || signature.hasAll("site.@name", "site.alerts")
                || (signature.hasAll("@version", "@generated") && signature.isEmpty("site"));
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        ZapHeader header;
        try (ReportCursor cursor = file.cursor(LAYOUT)) {
            header = new ZapHeader(cursor);
        }
        Kind kind = requireNonNullElse(options.kind(), Kind.PENTEST);
        SiteScans sites = new SiteScans(id(), header.version(), kind, header.failure(), header.createdAt(), sink);
        ZapSampling sampling = new ZapSampling();
        Set<String> unreachable = header.unreachableSites();
        IdentityHashMap<ZapHeader.Site, ReportSink.Results> scanned = new IdentityHashMap<>();
        Iterator<ZapHeader.Site> listed = header.sites().iterator();
        try (ReportCursor cursor = file.cursor(LAYOUT)) {
            cursor.enterRoot();
            forEach(cursor, "site", () -> {
                ZapHeader.Site site = listed.next();
                String name = site.address().site();
                UUID application = SiteScans.application(options);
                ReportSink.Results results = sites.resultsFor(
                        name.isEmpty() || application != null ? SiteScans.requestedSite(options) : name);
                readAlerts(cursor, site, alert -> new ZapAlert(alert, site, kind, application, results), sampling);
                scanned.put(site, results);
            });
        }
        scanned.forEach((site, results) -> {
            if (unreachable.contains(site.name())) {
                results.failed("all of ZAP's requests to a site failed");
            } else {
                results.covered(SiteScans.originCoverage(site.name()).except(sampling::mayOmit));
            }
        });
        if (scanned.isEmpty()) {
            sites.resultsFor(SiteScans.requestedSite(options));
        }
    }

    private static void readAlerts(
            ReportCursor cursor, ZapHeader.Site site, Function<Json, ZapAlert> start, ZapSampling sampling) {
        Iterator<Json> alerts = site.alerts().iterator();
        if (cursor.enterObject()) {
            forEach(cursor, "alerts", () -> {
                ZapAlert alert = start.apply(alerts.next());
                if (cursor.enterObject()) {
                    forEach(cursor, "instances", () -> alert.report(cursor.value()));
                }
                alert.finish(sampling);
            });
        }
    }

    private static void forEach(ReportCursor cursor, String field, Runnable action) {
        while (cursor.seek(field)) {
            cursor.forEach(action);
        }
    }
}
