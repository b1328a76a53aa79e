package dev.merlon.cli.migrate;

import static java.util.Objects.requireNonNull;

import dev.merlon.cli.http.ApiRequest;
import dev.merlon.cli.http.HttpCaller;
import dev.merlon.cli.output.Terminal;
import dev.merlon.cli.support.JsonValue;
import dev.merlon.cli.support.Texts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Reads Dependency-Track through version 1 of its API. It only ever sends GET requests. */
public final class DependencyTrackServer implements PeerSource {
    private static final int PAGE_SIZE = 500;

    private final HttpCaller http;
    private final String url;
    private final Terminal terminal;
    private final FindingSpool spool = new FindingSpool();
    private final Map<String, JsonValue> projectsByUuid = new LinkedHashMap<>();
    private final List<String> inactive = new ArrayList<>();

    public DependencyTrackServer(HttpCaller http, String url, Terminal terminal) throws IOException {
        this.http = http;
        this.url = url;
        this.terminal = terminal;
    }

    @Override
    public String describe() {
        return url;
    }

    /** The latest version of a project comes before its others, so that it becomes the default branch. */
    @Override
    public List<SourceProject> projects() throws IOException {
        forEach("/api/v1/project", Map.of(), project -> project.text("uuid"), project -> {
            if (project.text("active").equals("false")) {
                inactive.add(toProject(project).label());
            } else {
                projectsByUuid.put(project.text("uuid"), project);
            }
        });
        return projectsByUuid.values().stream()
                .sorted(Comparator.comparing((JsonValue project) -> project.text("name"))
                        .thenComparing(project -> !project.isTrue("isLatest")))
                .map(DependencyTrackServer::toProject)
                .toList();
    }

    @Override
    public ProjectFindings read(SourceProject project) throws IOException {
        spool.clear();
        JsonValue header =
                new JsonValue(Map.of("project", Map.of("name", project.name(), "version", project.version())));
        ProjectFindings findings = ProjectFindings.ofDependencyTrack(spool, header);
        forEach(
                "/api/v1/finding/project/" + ApiRequest.encode(project.key()),
                Map.of("suppressed", true),
                finding -> finding.get("component").text("uuid")
                        + finding.get("vulnerability").text("uuid"),
                finding -> {
                    findings.add(withAnalysis(finding, project));
                    terminal.progress("Reading " + project.label() + ": " + findings.size());
                });
        findings.addProjectAlias(requireNonNull(projectsByUuid.get(project.key())));
        return findings;
    }

    @Override
    public List<LeftOut> omissions() {
        return inactive.isEmpty()
                ? List.of()
                : List.of(new LeftOut("Projects that are inactive in Dependency-Track", inactive.size(), inactive));
    }

    @Override
    public void close() throws IOException {
        spool.close();
    }

    /** A listed finding has only the state of its analysis. The justification and the comments take a call of their own. */
    private JsonValue withAnalysis(JsonValue finding, SourceProject project) {
        JsonValue listed = finding.get("analysis");
        if (listed.text("state").isEmpty() && !listed.isTrue("isSuppressed")) {
            return finding;
        }
        Map<String, String> query = Map.of(
                "project", project.key(),
                "component", finding.get("component").text("uuid"),
                "vulnerability", finding.get("vulnerability").text("uuid"));
        JsonValue analysis = http.call(ApiRequest.get("/api/v1/analysis", query), JsonValue::isPresent);
        return finding.with(
                "analysis",
                analysis.with("state", Texts.firstOf(analysis.text("analysisState"), listed.text("state"))));
    }

    /** Version 4 ignores the paging of findings and lists them all each time, so a page with nothing new ends the list. */
    private void forEach(String path, Map<String, Object> query, Function<JsonValue, String> idOf, ItemHandler handler)
            throws IOException {
        Set<String> seen = new HashSet<>();
        for (int number = 1; ; number++) {
            Map<String, Object> paged = new TreeMap<>(query);
            paged.put("pageNumber", number);
            paged.put("pageSize", PAGE_SIZE);
            List<JsonValue> page =
                    http.call(ApiRequest.get(path, paged), JsonValue::isList).list();
            int before = seen.size();
            for (JsonValue item : page) {
                if (seen.add(idOf.apply(item))) {
                    handler.accept(item);
                }
            }
            if (seen.size() == before || page.size() > PAGE_SIZE) {
                return;
            }
        }
    }

    private static SourceProject toProject(JsonValue project) {
        return new SourceProject(project.text("uuid"), project.text("name"), project.text("version"));
    }
}
