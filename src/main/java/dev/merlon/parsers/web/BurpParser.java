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
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.input.XmlLayout;
import dev.merlon.parsers.mapping.TextLimits;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/** Parses Burp Suite's XML report of issues, and the JSON of a scan from its REST API. */
public final class BurpParser extends ReportParser {
    private static final XmlLayout LAYOUT = new XmlLayout("", Set.of(), true);
    private static final Set<String> HEADER_FIELDS = Set.of("burpVersion", "scan_status");

    public BurpParser() {
        super("burp", SiteScans.KINDS, CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return signature.hasAll("scan_status", "issue_events[]")
                || (signature.xmlRoot().getLocalPart().equals("issues")
                        && signature.head().contains("burpVersion"));
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        Json header;
        try (ReportCursor cursor = file.cursor(LAYOUT)) {
            cursor.enterRoot();
            header = cursor.remainingFields(HEADER_FIELDS::contains);
            cursor.expectEnd();
        }
        boolean isUnfinished = header.has("scan_status") && !header.is("scan_status", "succeeded");
        Kind kind = requireNonNullElse(options.kind(), Kind.PENTEST);
        SiteScans sites = new SiteScans(
                id(),
                header.text("burpVersion"),
                kind,
                isUnfinished ? "the scan failed or has not finished" : null,
                null,
                sink);
        UUID application = SiteScans.application(options);
        String named = SiteScans.requestedSite(options);
        Set<String> origins = new HashSet<>();
        forEachIssue(file, issue -> {
            String site = WebAddress.of(issue.origin()).site();
            ReportSink.Results results = sites.resultsFor(site.isEmpty() || application != null ? named : site);
            if (issue.type().isEmpty()) {
                results.skip("the issue has neither a type nor a name");
                return;
            }
            results.add(issue.toResult().toObservation(kind, application));
            if (origins.add(Text.cut(issue.origin(), TextLimits.LABEL))) {
                results.covered(SiteScans.originCoverage(issue.origin()));
            }
            if (origins.size() > SiteScans.MAX_SITES) {
                throw SiteScans.tooMany();
            }
        });
        // A site without issues is absent from the report, so only the sender can name it.
        if (origins.isEmpty()) {
            sites.resultsFor(named).covered(NucleiTargets.ofCleanReport());
        }
    }

    private static void forEachIssue(ReportFile file, Consumer<BurpIssue> action) {
        try (ReportCursor cursor = file.cursor(LAYOUT)) {
            cursor.enterRoot();
            while (cursor.next()) {
                if (cursor.name().equals("issue")) {
                    action.accept(new BurpIssue(cursor.value()));
                } else if (cursor.name().equals("issue_events")) {
                    cursor.forEachResult(() -> {
                        Json event = cursor.value();
                        if (!event.is("type", "issue_resolved")) {
                            action.accept(new BurpIssue(event.get("issue")));
                        }
                    });
                }
            }
        }
    }
}
