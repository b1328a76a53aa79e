package dev.merlon.cli.migrate;

import dev.merlon.cli.http.QueryParameters;
import dev.merlon.cli.support.JsonValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** One project's findings as its peer writes them, and the ids by which its CI jobs may name it. */
public final class ProjectFindings {
    /** Each part is one import. The server holds a part in memory, and an interrupted run loses at most one. */
    private static final int FINDINGS_PER_PART = 2_000;

    private static final int BYTES_PER_PART = 16 << 20;

    private final FindingSpool spool;
    private final Function<List<JsonValue>, JsonValue> toExport;
    private final List<FindingSpool.Entry> open = new ArrayList<>();
    private final List<FindingSpool.Entry> closed = new ArrayList<>();
    private final Map<String, Set<Map<String, Object>>> aliases = new TreeMap<>();

    private ProjectFindings(FindingSpool spool, Function<List<JsonValue>, JsonValue> toExport) {
        this.spool = spool;
        this.toExport = toExport;
    }

    static ProjectFindings ofDefectDojo(FindingSpool spool) {
        return new ProjectFindings(spool, findings -> new JsonValue(Map.of("results", findings)));
    }

    /** The header has the other fields of the export. If it is missing, the findings name their project themselves. */
    static ProjectFindings ofDependencyTrack(FindingSpool spool, JsonValue header) {
        return new ProjectFindings(
                spool, findings -> header.isPresent() ? header.with("findings", findings) : new JsonValue(findings));
    }

    void add(JsonValue finding) throws IOException {
        boolean isClosed = finding.text("is_mitigated").equalsIgnoreCase("true")
                && Stream.of("false_p", "out_of_scope")
                        .noneMatch(flag -> finding.text(flag).equalsIgnoreCase("true"));
        // Merlon does not take over recorded traffic, which is large and may hold credentials.
        (isClosed ? closed : open).add(spool.add(finding.without("request_response")));
    }

    void addProjectAlias(JsonValue project) {
        if (!project.text("uuid").isEmpty() && !project.text("name").isEmpty()) {
            addAlias(
                    "projects",
                    new QueryParameters()
                            .add("uuid", project.text("uuid"))
                            .add("name", project.text("name"))
                            .add("version", project.text("version"))
                            .addIfTrue("isLatest", project.isTrue("isLatest")),
                    "");
        }
    }

    void addEngagementAlias(String id, String product, String name) {
        if (isId(id) && !product.isEmpty() && !name.isEmpty()) {
            addAlias(
                    "engagements",
                    new QueryParameters().add("productName", product).add("name", name),
                    id);
        }
    }

    /** The test type is the name of a scan type, or one such as "CodeQL Scan (SARIF)" that ends in it. */
    void addTestAlias(String id, String product, String engagement, String testType, String title, String branch) {
        if (isId(id) && !product.isEmpty() && !engagement.isEmpty() && !testType.isEmpty()) {
            QueryParameters test = new QueryParameters()
                    .add("productName", product)
                    .add("engagementName", engagement)
                    .add("scanType", testType.replaceFirst("^.* \\(([^()]+)\\)$", "$1"))
                    .add("title", title)
                    .add("branch", branch);
            addAlias("tests", test, id);
        }
    }

    int size() {
        return open.size() + closed.size();
    }

    /** Returns the entries of each list of {@code POST /imports/aliases}. */
    Map<String, Set<Map<String, Object>>> aliases() {
        return aliases;
    }

    /**
     * Divides the findings into parts, the open ones first. DefectDojo may have closed copies of an open finding, and
     * one that arrived first would count as a fix.
     */
    List<List<FindingSpool.Entry>> parts() {
        List<List<FindingSpool.Entry>> parts = new ArrayList<>();
        long bytes = BYTES_PER_PART;
        for (FindingSpool.Entry entry :
                Stream.concat(open.stream(), closed.stream()).toList()) {
            if (bytes >= BYTES_PER_PART || parts.get(parts.size() - 1).size() == FINDINGS_PER_PART) {
                parts.add(new ArrayList<>());
                bytes = 0;
            }
            parts.get(parts.size() - 1).add(entry);
            bytes += entry.length();
        }
        return parts;
    }

    JsonValue toExport(List<FindingSpool.Entry> part) throws IOException {
        List<JsonValue> findings = new ArrayList<>();
        for (FindingSpool.Entry entry : part) {
            findings.add(spool.read(entry));
        }
        return toExport.apply(findings);
    }

    private void addAlias(String list, QueryParameters fields, String id) {
        Map<String, Object> alias = fields.toMap();
        if (!id.isEmpty()) {
            alias.put("id", Long.parseLong(id));
        }
        aliases.computeIfAbsent(list, absent -> new LinkedHashSet<>()).add(alias);
    }

    private static boolean isId(String text) {
        return text.matches("\\d{1,9}");
    }
}
