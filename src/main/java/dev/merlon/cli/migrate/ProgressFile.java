package dev.merlon.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.merlon.cli.support.CliException;
import dev.merlon.cli.support.JsonValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Notes the projects that a run has finished, one on each line, so that an interrupted run need not read them again. It
 * only saves time: the server recognises whatever is sent twice.
 */
public final class ProgressFile {
    private final @Nullable Path file;
    private final String run;
    private final Map<String, ProjectResult> finished = new HashMap<>();

    private ProgressFile(@Nullable Path file, String run) {
        this.file = file;
        this.run = run;
    }

    public static ProgressFile none() {
        return new ProgressFile(null, "");
    }

    /** Reads what an earlier run with the same description has finished. Lines of other runs are ignored. */
    public static ProgressFile open(Path file, String run) throws IOException {
        ProgressFile progress = new ProgressFile(file, run);
        if (Files.exists(file)) {
            String text = new String(Files.readAllBytes(file), UTF_8);
            if (!text.isBlank() && !text.strip().startsWith("{\"run\":")) {
                throw new CliException(
                        file.getFileName() + " is not a migration's progress file; name another with --progress-file");
            }
            text.lines()
                    .map(line -> JsonValue.parse(line.getBytes(UTF_8)))
                    .filter(line -> line.text("run").equals(run))
                    .forEach(line ->
                            progress.finished.put(line.text("key"), ProjectResult.fromJson(line.get("result"))));
        }
        return progress;
    }

    @Nullable
    ProjectResult find(SourceProject project) {
        return finished.get(keyOf(project));
    }

    void add(SourceProject project, ProjectResult result) throws IOException {
        if (file != null) {
            JsonValue line = new JsonValue(Map.of("run", run))
                    .with("key", keyOf(project))
                    .with("result", result.toJson());
            // The line break comes first, in case the last line was cut short.
            Files.writeString(
                    file,
                    "\n" + new String(line.toBytes(), UTF_8),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        }
    }

    void delete() throws IOException {
        if (file != null) {
            Files.deleteIfExists(file);
        }
    }

    private static String keyOf(SourceProject project) {
        return project.key() + " " + project.label();
    }
}
