package dev.merlon.cli.migrate;

import static java.util.Objects.requireNonNull;

import dev.merlon.cli.output.Terminal;
import dev.merlon.cli.support.CliException;
import dev.merlon.cli.support.JsonValue;
import dev.merlon.cli.support.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads exported files, and sorts their findings by project. All of them are read before anything is sent. */
public final class ExportFiles implements PeerSource {
    private static final String EXPECTED = "give DefectDojo's findings as CSV or as the JSON of /api/v2/findings/, or"
            + " Dependency-Track's as its export or as the JSON of /api/v1/finding/project/";

    private final FindingSpool spool = new FindingSpool();
    private final Map<SourceProject, ProjectFindings> byProject = new LinkedHashMap<>();
    private final Map<String, SourceProject> products = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final StringBuilder description = new StringBuilder();

    /** How many findings DefectDojo's longest list has by its own count, and how many the files have. */
    private long listed;

    private long found;

    private ExportFiles() throws IOException {}

    public static ExportFiles read(List<String> names, Path folder, Terminal terminal) throws IOException {
        ExportFiles files = new ExportFiles();
        try {
            for (String name : names) {
                terminal.progress("Reading " + name);
                files.read(name, folder.resolve(name));
            }
            return files;
        } catch (IOException | RuntimeException failure) {
            files.close();
            throw failure;
        }
    }

    @Override
    public String describe() {
        return description.toString();
    }

    @Override
    public List<SourceProject> projects() {
        return List.copyOf(byProject.keySet());
    }

    @Override
    public ProjectFindings read(SourceProject project) {
        return requireNonNull(byProject.get(project));
    }

    @Override
    public List<LeftOut> omissions() {
        return listed > found
                ? List.of(new LeftOut(
                        "Findings on pages of DefectDojo's list that are not among the files",
                        listed - found,
                        List.of()))
                : List.of();
    }

    @Override
    public void close() throws IOException {
        spool.close();
    }

    private void read(String name, Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new CliException(name + " does not exist, or is not a file");
        }
        description.append(name + " " + Files.size(file) + " " + Files.getLastModifiedTime(file) + "\n");
        if (!isJson(file)) {
            if (!DojoCsv.read(file, name, this::addDojoFinding)) {
                throw new CliException(name + " is not an export of findings; " + EXPECTED);
            }
            return;
        }
        try {
            JsonValue header = readJson(file, finding -> {});
            listed = Math.max(listed, header.number("count"));
            if (header.get("project").isPresent()) {
                findingsOf(header.get("project"), header);
            } else if (header.isPresent() && !header.get("results").isPresent()) {
                throw new CliException(name + " is not an export of findings; " + EXPECTED);
            }
            readJson(file, finding -> add(finding, header, name));
        } catch (JacksonException malformed) {
            // The library's own message would quote the file, which may hold secrets.
            throw new CliException(name + " is cut short, or is not valid JSON");
        }
    }

    private void add(JsonValue finding, JsonValue header, String name) throws IOException {
        if (finding.get("false_p").isPresent()) {
            JsonValue endpoints = header.get("prefetch").get("endpoints");
            addDojoFinding(finding.with(
                    "endpoints",
                    finding.texts("endpoints").stream().map(endpoints::get).toList()));
        } else if (finding.get("component").isPresent()
                && finding.get("vulnerability").isPresent()) {
            JsonValue component = finding.get("component");
            JsonValue own = new JsonValue(Map.of(
                    "uuid", component.text("project"),
                    "name", component.text("projectName"),
                    "version", component.text("projectVersion")));
            findingsOf(header.isPresent() ? header.get("project") : own, header).add(finding);
        } else {
            throw new CliException(name + " is not an export of findings; " + EXPECTED);
        }
    }

    private ProjectFindings findingsOf(JsonValue project, JsonValue header) {
        SourceProject key = new SourceProject(
                Texts.firstOf(project.text("uuid"), "the export"), project.text("name"), project.text("version"));
        return byProject.computeIfAbsent(key, absent -> {
            ProjectFindings findings = ProjectFindings.ofDependencyTrack(spool, header);
            findings.addProjectAlias(project);
            return findings;
        });
    }

    private void addDojoFinding(JsonValue finding) throws IOException {
        found++;
        JsonValue test = finding.get("related_fields").get("test");
        JsonValue engagement = test.get("engagement");
        // In a row of the CSV export, the names are columns of the finding's own.
        boolean isRow = !finding.text("product").isEmpty();
        String product =
                (isRow ? finding.text("product") : engagement.get("product").text("name")).strip();
        String engagementName = isRow ? finding.text("engagement") : engagement.text("name");
        ProjectFindings findings = byProject.computeIfAbsent(
                products.computeIfAbsent(
                        product, name -> new SourceProject(Texts.firstOf(name, "the export"), name, "")),
                absent -> ProjectFindings.ofDefectDojo(spool));
        findings.add(finding);
        findings.addEngagementAlias(
                isRow ? finding.text("engagement_id") : engagement.text("id"), product, engagementName);
        findings.addTestAlias(
                isRow ? finding.text("test_id") : test.text("id"),
                product,
                engagementName,
                isRow ? finding.text("found_by") : test.get("test_type").text("name"),
                isRow ? finding.text("test") : test.text("title"),
                test.text("branch_tag"));
    }

    private static boolean isJson(Path file) throws IOException {
        try (JsonParser parser = JsonValue.parser(Files.newInputStream(file))) {
            JsonToken first = parser.nextToken();
            return first != null && first.isStructStart();
        } catch (JacksonException notJson) {
            return false;
        }
    }

    /** Hands on each finding, and returns the file's other fields. Those are missing if the file is only a list. */
    private static JsonValue readJson(Path file, ItemHandler handler) throws IOException {
        JsonValue header = JsonValue.MISSING;
        try (JsonParser parser = JsonValue.parser(Files.newInputStream(file))) {
            if (parser.nextToken() == JsonToken.START_ARRAY) {
                readList(parser, handler);
            } else {
                header = new JsonValue(Map.of());
                while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
                    String field = parser.currentName();
                    if (parser.nextToken() == JsonToken.START_ARRAY
                            && Set.of("results", "findings").contains(field)) {
                        readList(parser, handler);
                        header = header.with(field, List.of());
                    } else {
                        header = header.with(field, JsonValue.read(parser));
                    }
                }
            }
            if (parser.nextToken() != null) {
                throw new CliException(
                        file.getFileName() + " has several JSON documents; save each in a file of its own");
            }
        }
        return header;
    }

    private static void readList(JsonParser parser, ItemHandler handler) throws IOException {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            handler.accept(JsonValue.read(parser));
        }
    }
}
