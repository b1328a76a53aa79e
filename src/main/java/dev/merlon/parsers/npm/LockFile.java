package dev.merlon.parsers.npm;

import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The file that a package manager audits. No report names it, but it is always in the folder where the audit ran. */
enum LockFile {
    NPM("package-lock.json"),
    PNPM("pnpm-lock.yaml"),
    YARN("yarn.lock"),
    /** The report does not show which package manager wrote it. */
    UNKNOWN("");

    private final String fileName;

    LockFile(String fileName) {
        this.fileName = fileName;
    }

    String fileName() {
        return fileName;
    }

    /** Reads paths such as {@code mkdirp>minimist}. Those of pnpm start with the project: {@code .>minimist}. */
    @Nullable
    Boolean isDirect(List<String> paths) {
        if (this == UNKNOWN || paths.isEmpty()) {
            return null;
        }
        int stepsToDirect = this == PNPM ? 1 : 0;
        return paths.stream().anyMatch(path -> StringUtils.countMatches(path, '>') == stepsToDirect);
    }
}
