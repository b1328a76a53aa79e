package dev.merlon.parsers.snyk;

import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.scan.ScanRoot;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.input.ByteCounter;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.JsonCursor;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.ScanRoots;
import dev.merlon.parsers.packages.ImageNames;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** What a report says about one project, apart from its results: a manifest, an image or a configuration file. */
record SnykProject(Json json) {
    private static final int PROJECT_BYTES = 500;
    private static final Set<String> FIELDS = Set.of(
            "path",
            "projectName",
            "packageManager",
            "displayTargetFile",
            "targetFile",
            "dependencyCount",
            "severityThreshold",
            "error");

    /** These fields can be large, and only their presence matters. */
    private static final Set<String> MARKERS = Set.of("docker", "vulnerabilities", "infrastructureAsCodeIssues");

    /** Reads the object at the cursor. An image's applications are passed to the action first, one by one. */
    static SnykProject read(JsonCursor cursor, ByteCounter bytes, Runnable readApplication) {
        cursor.requireObject("each project of Snyk's report must be a JSON object");
        long before = cursor.bytesRead();
        Set<String> markers = new HashSet<>();
        Json fields = cursor.remainingFields(name -> {
            if (name.equals("applications")) {
                cursor.forEachResult(readApplication);
            } else if (MARKERS.contains(name) && !cursor.isNull()) {
                markers.add(name);
            }
            return FIELDS.contains(name);
        });
        bytes.add(PROJECT_BYTES + cursor.bytesRead() - before);
        for (String marker : markers) {
            fields = fields.with(marker, Json.scalar(true));
        }
        return new SnykProject(fields);
    }

    boolean hasFailed() {
        return json.has("error") || !(json.has("vulnerabilities") || isConfiguration());
    }

    boolean isConfiguration() {
        return json.has("infrastructureAsCodeIssues");
    }

    boolean hasDependencies() {
        return json.index("dependencyCount") != 0;
    }

    String packageManager() {
        return json.text("packageManager");
    }

    String severityThreshold() {
        return json.text("severityThreshold");
    }

    /** Returns the manifest or configuration file, relative to the {@link #root}. */
    FilePath file() {
        return FilePath.of(json.firstText("displayTargetFile", "targetFile"));
    }

    ScanRoot root(ReadOptions options) {
        FilePath scanned = FilePath.of(scannedPath());
        // Snyk IaC also takes a single file, and then names it as both the path and the target.
        return scanned.equals(file()) ? ScanRoot.TOP : ScanRoots.of(scanned, options);
    }

    @Nullable
    ContainerImage image() {
        String name = json.text("projectName");
        if (!json.has("docker") && !name.startsWith("docker-image|")) {
            return null;
        }
        return ImageNames.of(List.of(scannedPath()), "", "");
    }

    /** Returns the folder or image that Snyk was given. Snyk appends what follows a slash in the project's name. */
    private String scannedPath() {
        String name = json.text("projectName");
        int slash = name.indexOf('/');
        return slash < 0 ? json.text("path") : Strings.CS.removeEnd(json.text("path"), name.substring(slash));
    }
}
