package dev.merlon.parsers.gitlab;

import dev.merlon.domain.Kind;
import dev.merlon.domain.WebDetails;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.KnownFinding;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.ByteCounter;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.web.RawHttpMessage;
import dev.merlon.parsers.web.SiteScans;
import dev.merlon.parsers.web.WebAddress;
import dev.merlon.parsers.web.WebResult;
import dev.merlon.parsers.web.WebRule;
import dev.merlon.redaction.Excerpts;
import dev.merlon.redaction.HttpRedactor;
import dev.merlon.redaction.SecretHeuristics;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** The results of DAST and of API fuzzing, as one scan for each site. */
final class GitLabSites implements GitLabResults {
    /** The weaknesses whose evidence is the exposed value itself: credentials, card numbers and personal data. */
    private static final Set<Integer> DISCLOSURE_CWES = Set.of(200, 287, 311, 326, 359, 598, 798);

    private static final int PAGE_BYTES = 100;

    private final GitLabHeader header;
    private final ReadOptions options;
    private final Kind kind;
    private final @Nullable UUID application;
    private final SiteScans sites;
    private final Map<String, Set<String>> pagesBySite = new TreeMap<>();
    private final ByteCounter bytes =
            new ByteCounter(96, "the report's scanned_resources take more than %d MiB", ReportException::tooLarge);
    private boolean listsPages;

    GitLabSites(ReportFile file, GitLabHeader header, ReadOptions options, ReportSink sink) {
        this.header = header;
        this.options = options;
        this.kind = options.kind() == Kind.BUG_HUNT ? Kind.BUG_HUNT : Kind.PENTEST;
        this.application = SiteScans.application(options);
        this.sites = new SiteScans(site -> sink.startScan(header.toScan(site, Set.of(kind))));
        file.forEachField((name, cursor) -> {
            if (name.equals("scan") && cursor.enterObject()) {
                while (cursor.seek("scanned_resources")) {
                    listsPages = true;
                    cursor.forEachResult(
                            () -> addPage(WebAddress.of(cursor.value().text("url"))));
                }
            }
        });
    }

    @Override
    public void add(GitLabVulnerability vulnerability) {
        Json location = vulnerability.location();
        Json evidence = vulnerability.json().get("evidence");
        Json request = evidence.get("request");
        String origin = Strings.CS.removeEnd(location.text("hostname"), "/");
        String url = origin.isEmpty() ? request.text("url") : origin + location.text("path");
        WebAddress address = WebAddress.of(url);
        addPage(address);
        ReportSink.Results results = sites.resultsFor(siteOf(address));
        if (vulnerability.ruleId().isEmpty()) {
            results.skip("the result has no identifier");
            return;
        }

        WebResult result = new WebResult(rule(vulnerability), Text.firstNonBlank(origin, url), url, address);
        result.probe(Text.firstNonBlank(location.text("method"), request.text("method")), location.text("param"), "");
        boolean showsSecret =
                result.isParameterCredential() || vulnerability.cwes().stream().anyMatch(DISCLOSURE_CWES::contains);
        String summary = Excerpts.window(evidence.text("summary"), TextLimits.DESCRIPTION);
        if (showsSecret) {
            // The summary does not say which part of it is the secret, so the bodies that quote it are left out.
            result.maskParameter();
            result.proof(result.maskValue(summary));
        } else {
            result.proof(SecretHeuristics.maskTokens(HttpRedactor.maskCookies(summary)));
        }
        result.exchange(
                message(request, "%s %s HTTP/1.1".formatted(request.text("method"), request.text("url")), showsSecret),
                message(evidence.get("response"), statusLine(evidence.get("response")), showsSecret));
        results.add(result.toObservation(kind, application));
    }

    /** A crawler reaches other pages from run to run, so a scan covers only those that it lists. */
    @Override
    public void finish() {
        if (pagesBySite.isEmpty()) {
            ReportSink.Results results = sites.resultsFor(SiteScans.requestedSite(options));
            if (listsPages) {
                results.failed("it scanned no pages");
            }
        }
        if (listsPages && header.isEvidence()) {
            pagesBySite.forEach((site, pages) ->
                    sites.resultsFor(site).covered(Coverage.everything().only("page", pages, GitLabSites::pageOf)));
        }
    }

    private void addPage(WebAddress address) {
        String page = pageOf(address.host(), address.port(), address.stablePath());
        if (pagesBySite
                .computeIfAbsent(siteOf(address), site -> new HashSet<>())
                .add(page)) {
            bytes.add(PAGE_BYTES + 2L * page.length());
        }
    }

    private String siteOf(WebAddress address) {
        return address.host().isEmpty() || application != null ? SiteScans.requestedSite(options) : address.site();
    }

    private static String pageOf(KnownFinding finding) {
        WebDetails details = finding.details(WebDetails.class);
        return pageOf(details.host(), details.port(), details.path());
    }

    private static String pageOf(String host, int port, String path) {
        return host + ":" + port + path;
    }

    /** Like ZAP's own report, it tells a check's alerts apart by their names, so both give the same finding. */
    private static WebRule rule(GitLabVulnerability vulnerability) {
        return new WebRule(
                vulnerability.ruleId(),
                "",
                vulnerability.title(),
                vulnerability.severity(),
                new WebRule.Wording(vulnerability.title(), vulnerability.description(), vulnerability.solution()),
                vulnerability.cwes(),
                Map.of("references", WebRule.redact(vulnerability.references())),
                null);
    }

    private static String statusLine(Json response) {
        return "HTTP/1.1 %s %s".formatted(response.text("status_code"), response.text("reason_phrase"));
    }

    private static RawHttpMessage message(Json message, String startLine, boolean omitsBody) {
        if (!message.isObject()) {
            return RawHttpMessage.of("", "");
        }
        StringBuilder head = new StringBuilder(startLine);
        message.list("headers")
                .forEach(field -> head.append('\n')
                        .append(field.text("name"))
                        .append(": ")
                        .append(field.text("value")));
        return RawHttpMessage.of(head.toString(), omitsBody ? "" : message.text("body"));
    }
}
