package dev.merlon.benchmark;

import dev.merlon.testing.Client;
import dev.merlon.testing.Counts;
import java.io.IOException;
import java.io.Writer;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A generated SARIF file. Its results come ten to a file, in four folders and three severities, with a snippet and no
 * fingerprint. One in twenty is suppressed. Its 200 rules share 25 CWEs, and come after the results that refer to them.
 */
record Report(Path file) {
    static final List<String> FOLDERS = List.of("api", "billing", "search", "web");

    private static final int RULES = 200;
    private static final int FIRST_CWE = 70;
    private static final int CWES = 25;
    private static final List<String> LEVELS =
            List.of("error", "warning", "warning", "note", "warning", "error", "note");

    static Report of(Path file, int results) throws IOException {
        return of(file, "scanner", IntStream.range(0, results));
    }

    /** A number gives the same result in every report. */
    static Report of(Path file, String tool, IntStream results) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("{\"version\": \"2.1.0\", \"runs\": [{\"results\": [");
            String separator = "";
            for (int n : results.toArray()) {
                out.write(separator + result(n));
                separator = ",";
            }
            out.write("], \"tool\": {\"driver\": {\"name\": \"" + tool + "\", \"rules\": [");
            for (int rule = 0; rule < RULES; rule++) {
                out.write(
                        "%s{\"id\": \"rule-%d\", \"fullDescription\": {\"text\": \"%s\"}, \"properties\": {\"tags\": [\"CWE-%d\"]}}"
                                .formatted(
                                        rule == 0 ? "" : ",",
                                        rule,
                                        "Bind values. ".repeat(100),
                                        FIRST_CWE + rule % CWES));
            }
            out.write("]}}}]}");
        }
        return new Report(file);
    }

    Counts sendTo(Client tenant, String repository, String commit) throws IOException {
        return Counts.of(tenant.send(
                        "POST",
                        "/imports?repository=" + repository + "&commit=" + commit,
                        HttpRequest.BodyPublishers.ofFile(file))
                .ok()
                .get("import"));
    }

    private static String result(int n) {
        return """
                {"ruleId": "rule-%d", "level": "%s", %s
                 "message": {"text": "An untrusted value reaches the query in handler_%4$d, and can change what it does."},
                 "locations": [{"physicalLocation": {"artifactLocation": {"uri": "src/%5$s/module%6$d/file%7$d.py"},
                   "region": {"startLine": %8$d, "snippet": {"text": "rows = cursor.execute(query_%4$d + name)"}}}}]}""".formatted(
                        n % RULES,
                        LEVELS.get(n % LEVELS.size()),
                        n % 20 == 18 ? "\"suppressions\": [{\"kind\": \"inSource\"}]," : "",
                        n,
                        FOLDERS.get(n / 10 % FOLDERS.size()),
                        n / 500,
                        n / 10,
                        1 + n % 10 * 7);
    }
}
