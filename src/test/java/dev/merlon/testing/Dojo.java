package dev.merlon.testing;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** One finding as DefectDojo's API lists it. Each factory fills the fields as the parser of that name does. */
public final class Dojo {
    public static final String FIRST_SEEN = "2024-03-01";

    private final ObjectNode json = JsonMapper.shared().createObjectNode();
    private final ObjectNode test = json.putObject("related_fields").putObject("test");

    private Dojo(int id, String testType, String title) {
        json.put("id", id)
                .put("test", 1)
                .put("title", title)
                .put("date", FIRST_SEEN)
                .put("severity", "High");
        json.put("active", true).put("false_p", false).put("is_mitigated", false);
        test.put("id", 1).putObject("test_type").put("name", testType);
        test.putObject("engagement")
                .put("id", 1)
                .put("name", "ci")
                .putObject("product")
                .put("name", "acme/shop");
    }

    public static Dojo of(int id, String testType, String title) {
        return new Dojo(id, testType, title);
    }

    /** What DefectDojo makes of this result in a {@link Sarif} report. */
    public static Dojo sarif(int id, Hit hit) {
        String snippet = hit.snippet() == null ? "" : "\n**Snippet:**\n```\n" + hit.snippet() + "\n```";
        return of(id, "scanner Scan (SARIF)", "Flagged by " + StringUtils.capitalize(hit.rule()))
                .with("description", "**Result message:** Flagged by " + hit.rule() + snippet)
                .with("vuln_id_from_tool", hit.rule())
                .at(hit.file(), hit.line());
    }

    public static Dojo trivy(int id, SampleReports.Flaw flaw, String target) {
        return ofPackage(id, "Trivy Scan", flaw)
                .with("description", "A flaw\n**Target:** " + target + "\n**Type:** npm\n**Fixed version:** \n")
                .with("file_path", target);
    }

    public static Dojo ofPackage(int id, String testType, SampleReports.Flaw flaw) {
        return of(id, testType, flaw.id() + " in " + flaw.name())
                .with("severity", flaw.severity())
                .with("component_name", flaw.name())
                .with("component_version", flaw.version())
                .with("vulnerability_ids", List.of(Map.of("vulnerability_id", flaw.id())));
    }

    public static byte[] page(Dojo... findings) {
        return JsonMapper.shared()
                .writeValueAsBytes(
                        Map.of("results", Stream.of(findings).map(Dojo::json).toList()));
    }

    public ObjectNode json() {
        return json;
    }

    public Dojo with(String field, Object value) {
        json.set(field, JsonMapper.shared().valueToTree(value));
        return this;
    }

    public Dojo at(String file, int line) {
        return with("file_path", file).with("line", line);
    }

    public Dojo inTest(String field, String value) {
        test.put(field, value);
        return this;
    }

    public Dojo inEngagement(String name) {
        test.withObject("engagement").put("name", name);
        return this;
    }

    public Dojo inProduct(String name) {
        test.withObject("engagement").withObject("product").put("name", name);
        return this;
    }

    /** DefectDojo marks a false positive as mitigated too. */
    public Dojo falsePositive() {
        return closedAt("2024-04-01T00:00:00Z").with("false_p", true);
    }

    public Dojo closedAt(String time) {
        return with("active", false).with("is_mitigated", true).with("mitigated", time);
    }

    public Dojo acceptedUntil(Instant expiry) {
        Map<String, Object> acceptance =
                Map.of("name", "Behind the VPN", "expiration_date", expiry.toString(), "reactivate_expired", true);
        return with("active", false).with("risk_accepted", true).with("accepted_risks", List.of(acceptance));
    }

    public Dojo note(String text) {
        ObjectNode note = json.withArray("notes").addObject();
        note.put("id", json.get("notes").size()).put("entry", text).put("date", "2024-03-02T08:00:00Z");
        note.putObject("author").put("username", "reviewer");
        return this;
    }
}
