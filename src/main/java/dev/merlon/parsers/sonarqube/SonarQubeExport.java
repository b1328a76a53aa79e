package dev.merlon.parsers.sonarqube;

import dev.merlon.domain.CodeDetails;
import dev.merlon.domain.Kind;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.HashedNames;
import dev.merlon.domain.scan.KnownFinding;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.JsonCursor;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.TextLimits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Reads the pages of one export, and works out whether it has all the records that SonarQube counted. */
final class SonarQubeExport {
    private static final String ISSUES = "issues";
    private static final String HOTSPOTS = "hotspots";
    private static final Set<String> UNUSED_FIELDS = Set.of("components", "rules", "facets", "users", "hotspotKeys");
    private static final int MAX_RULES = 50_000;

    private final ReportSink sink;
    private final RepositoryPaths paths;
    private final Map<String, String> ruleNames = new HashMap<>();
    private final Map<String, Listing> listings = new TreeMap<>();

    /** Issues and hotspots come from different routes, so each has a scan of its own. */
    private static final class Listing {
        final Scan scan;
        final ReportSink.Results results;
        final HashedNames keys = new HashedNames();

        /** The number of records that SonarQube has, or -1 if the export does not say. */
        int total = -1;

        Listing(String name, ReportSink sink) {
            String category = name.equals(HOTSPOTS) ? HOTSPOTS : "";
            scan = new Scan(SonarQubeParser.ID, "", category, ScanSubject.REPOSITORY, Set.of(Kind.CODE), null);
            results = sink.startScan(scan);
        }
    }

    SonarQubeExport(ReadOptions options, ReportSink sink) {
        this.sink = sink;
        this.paths = new RepositoryPaths(options, sink);
    }

    /** The API lists the rules, and {@code sonar-report} has them by their keys. */
    void readRules(JsonCursor cursor) {
        cursor.forEachField(field -> {
            if (field.equals("rules") && cursor.isArray()) {
                cursor.forEachElement(() -> addRule("", cursor));
            } else if (field.equals("rules")) {
                cursor.forEachField(key -> addRule(key, cursor));
            }
        });
    }

    /** Reads a page, or a record that stands alone. */
    void readPage(JsonCursor cursor) {
        Set<String> lists = new TreeSet<>();
        Json page = cursor.fields(field -> {
            if (field.equals(ISSUES) || field.equals(HOTSPOTS)) {
                lists.add(field);
                cursor.forEachResult(() -> add(cursor.value()));
            }
            return !lists.contains(field) && !UNUSED_FIELDS.contains(field);
        });
        if (lists.isEmpty()) {
            add(page);
        } else if (!page.has("sonarBaseURL")) {
            int total = Math.max(page.get("paging").index("total"), page.has("paging") ? -1 : page.index("total"));
            lists.forEach(list -> expect(list, total));
        } else {
            // sonar-report fetches every page itself, but can be limited to new code.
            int total = page.is("inNewCodePeriod", "true") || page.is("sinceLeakPeriod", "true") ? -1 : 0;
            expect(ISSUES, total);
            if (page.is("noSecurityHotspot", "false")) {
                expect(HOTSPOTS, total);
            }
        }
    }

    void finish() {
        listings.forEach((name, listing) -> {
            if (listing.total < 0) {
                sink.warn("No finding was closed, because the export does not show that it has all " + name);
            } else if (listing.keys.size() < listing.total) {
                sink.warn(
                        "No finding was closed, because the export has %d of SonarQube's %d %s; put all pages in one file"
                                .formatted(listing.keys.size(), listing.total, name));
            } else {
                listing.results.covered(Coverage.everything()
                        .onlyKinds(Set.of(Kind.CODE))
                        .only("list", List.of(name), SonarQubeExport::listOf));
            }
        });
    }

    private static String listOf(KnownFinding finding) {
        return finding.details(CodeDetails.class).category().equals(SonarQubeIssue.HOTSPOT) ? HOTSPOTS : ISSUES;
    }

    private void addRule(String key, JsonCursor cursor) {
        Json rule = cursor.fields(field -> field.equals("key") || field.equals("name"));
        if (ruleNames.size() < MAX_RULES) {
            String id = Text.cut(Text.firstNonBlank(key, rule.text("key")), TextLimits.LABEL);
            ruleNames.put(id, Text.cut(rule.text("name"), TextLimits.LABEL));
        }
    }

    private void add(Json record) {
        SonarQubeIssue issue = new SonarQubeIssue(record);
        Listing listing = listing(issue.isHotspot() ? HOTSPOTS : ISSUES);
        listing.keys.add(record.text("key"));
        if (issue.ruleId().isEmpty()) {
            listing.results.skip("the issue names no rule");
        } else if (!issue.isClosed()) {
            String ruleName = ruleNames.getOrDefault(issue.ruleId(), "");
            listing.results.add(issue.toResult(ruleName, paths).toObservation(listing.scan));
        }
    }

    private void expect(String list, int total) {
        Listing listing = listing(list);
        listing.total = Math.max(listing.total, total);
    }

    private Listing listing(String name) {
        return listings.computeIfAbsent(name, absent -> new Listing(name, sink));
    }
}
