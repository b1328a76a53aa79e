package dev.merlon.peers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.merlon.parsers.ReportReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;

/** Takes the format from DefectDojo's scan type for a report that cannot be recognised, because it is empty. */
final class CleanReportFormat {
    private static final int MAX_BYTES = 1024;

    /** Nothing, {@code []} or {@code null}, in any encoding, or an empty list of {@code findings}. */
    private static final Pattern NO_CONTENT = Pattern.compile("[^\\p{Alnum}]*((null|findings)[^\\p{Alnum}]*)?");

    /** The scan types that do not contain the name of their format. */
    private static final Map<String, String> OTHER_NAMES =
            Map.of("githubvulnerability", "dependabot", "awssecurity", "asff", "yarnaudit", "yarn-npm-audit");

    private static final List<String> FORMATS = new ReportReader().formats();

    private CleanReportFormat() {}

    static Optional<String> of(Path file, String scanType) {
        // A generic file may be empty beside its name, or have many columns of its own.
        if (lettersOf(scanType).equals("genericfindingsimport")) {
            return Optional.of("generic");
        }
        if (file.toFile().length() > MAX_BYTES
                || !NO_CONTENT
                        .matcher(Uncheck.get(() -> Files.readString(file, ISO_8859_1)))
                        .matches()) {
            return Optional.empty();
        }
        String name = lettersOf(scanType);
        return FORMATS.stream()
                .filter(format -> name.contains(lettersOf(format))
                        || OTHER_NAMES.entrySet().stream()
                                .anyMatch(other -> name.contains(other.getKey()) && format.equals(other.getValue())))
                .max(Comparator.comparingInt(String::length));
    }

    private static String lettersOf(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
    }
}
