package dev.merlon.cli.migrate;

import dev.merlon.cli.http.ApiRequest;
import dev.merlon.cli.http.HttpCaller;
import dev.merlon.cli.output.Terminal;
import dev.merlon.cli.support.CliException;
import dev.merlon.cli.support.JsonValue;
import dev.merlon.cli.support.Texts;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Reads DefectDojo through version 2 of its API. It only ever sends GET requests. */
public final class DefectDojoServer implements PeerSource {
    /** DefectDojo makes several queries for each finding, so a larger page could outlast a proxy's timeout. */
    private static final int FINDINGS_PER_PAGE = 250;

    private static final int OTHERS_PER_PAGE = 1_000;

    private final HttpCaller http;
    private final String url;
    private final Terminal terminal;
    private final FindingSpool spool = new FindingSpool();

    public DefectDojoServer(HttpCaller http, String url, Terminal terminal) throws IOException {
        this.http = http;
        this.url = url;
        this.terminal = terminal;
    }

    @Override
    public String describe() {
        return url;
    }

    @Override
    public List<SourceProject> projects() {
        return listAll("products", Map.of("o", "id")).stream()
                .map(product -> new SourceProject(product.text("id"), product.text("name"), ""))
                .toList();
    }

    @Override
    public ProjectFindings read(SourceProject product) throws IOException {
        spool.clear();
        ProjectFindings findings = ProjectFindings.ofDefectDojo(spool);
        Map<String, JsonValue> endpoints = new HashMap<>();
        Map<String, Object> query =
                Map.of("test__engagement__product", product.key(), "related_fields", true, "o", "id");
        long lastId = 0;
        int offset = 0;
        while (true) {
            JsonValue page = page("findings", query, offset, FINDINGS_PER_PAGE);
            List<JsonValue> results = page.list("results");
            // Each page starts with the last finding that was read. If not, a deletion has moved the rest forward.
            if (offset > 0 && (results.isEmpty() || results.get(0).number("id") > lastId)) {
                offset = Math.max(0, offset - FINDINGS_PER_PAGE + 1);
                continue;
            }
            long before = lastId;
            for (JsonValue finding : results) {
                if (finding.number("id") > lastId) {
                    lastId = finding.number("id");
                    findings.add(withEndpoints(finding, product, endpoints));
                }
            }
            terminal.progress("Reading " + product.label() + ": " + findings.size() + " of " + page.number("count"));
            if (page.text("next").isEmpty()) {
                break;
            }
            if (lastId == before) {
                throw new CliException("DefectDojo lists the findings of " + product.label() + " in no stable order");
            }
            offset += results.size() - 1;
        }
        addAliases(product, findings);
        return findings;
    }

    @Override
    public List<LeftOut> omissions() {
        return List.of();
    }

    @Override
    public void close() throws IOException {
        spool.close();
    }

    /**
     * Replaces the ids of a finding's endpoints by the endpoints. With the locations of DefectDojo 3, only a finding's
     * endpoint statuses lead to them, so those are read in every version.
     */
    private JsonValue withEndpoints(JsonValue finding, SourceProject product, Map<String, JsonValue> endpoints) {
        if (finding.list("endpoints").isEmpty()
                || !finding.text("file_path").isEmpty()
                || finding.isTrue("duplicate")) {
            return finding.without("endpoints");
        }
        List<String> ids = listAll("endpoint_status", Map.of("finding", finding.text("id"))).stream()
                .map(status -> status.text("endpoint"))
                .toList();
        if (endpoints.isEmpty() && !ids.isEmpty()) {
            listAll("endpoints", Map.of("product", product.key()))
                    .forEach(each -> endpoints.put(Texts.firstOf(each.text("location_id"), each.text("id")), each));
        }
        return finding.with(
                "endpoints",
                ids.stream().map(endpoints::get).filter(Objects::nonNull).toList());
    }

    private void addAliases(SourceProject product, ProjectFindings findings) {
        for (JsonValue engagement : listAll("engagements", Map.of("product", product.key()))) {
            String name = engagement.text("name");
            terminal.progress("Reading " + product.label() + ": the tests of " + name);
            findings.addEngagementAlias(engagement.text("id"), product.name(), name);
            for (JsonValue test : listAll("tests", Map.of("engagement", engagement.text("id")))) {
                findings.addTestAlias(
                        test.text("id"),
                        product.name(),
                        name,
                        Texts.firstOf(test.text("scan_type"), test.text("test_type_name")),
                        test.text("title"),
                        test.text("branch_tag"));
            }
        }
    }

    private List<JsonValue> listAll(String list, Map<String, Object> query) {
        Map<String, JsonValue> byId = new LinkedHashMap<>();
        for (int offset = 0; ; ) {
            JsonValue page = page(list, query, offset, OTHERS_PER_PAGE);
            int before = byId.size();
            page.list("results").forEach(item -> byId.put(item.text("id"), item));
            if (page.text("next").isEmpty() || byId.size() == before) {
                return List.copyOf(byId.values());
            }
            offset += page.list("results").size();
        }
    }

    /** The link to the next page is not followed: behind a proxy it names another host, which must not get the token. */
    private JsonValue page(String list, Map<String, Object> query, int offset, int limit) {
        Map<String, Object> paged = new TreeMap<>(query);
        paged.put("offset", offset);
        paged.put("limit", limit);
        return http.call(
                ApiRequest.get("/api/v2/" + list + "/", paged),
                page -> page.get("results").isList());
    }
}
