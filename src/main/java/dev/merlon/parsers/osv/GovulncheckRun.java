package dev.merlon.parsers.osv;

import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.input.ByteCounter;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.ScanOutcome;
import dev.merlon.parsers.mapping.TextLimits;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The first pass over govulncheck's messages. It keeps the most precise finding of each advisory in each module. */
final class GovulncheckRun {
    private static final Set<String> MESSAGES = Set.of("config", "progress", "finding");
    private static final int FINDING_BYTES = 600;

    /** How far the tool followed a flaw into the code. It writes a finding for each level that it reaches. */
    enum Level {
        MODULE,
        PACKAGE,
        SYMBOL
    }

    /** The module has the fields of an OSV package. */
    record Finding(Json module, String fixedVersion, Level level) {}

    private final Map<String, Map<String, Finding>> findingsByAdvisory = new TreeMap<>();
    private final ByteCounter bytes =
            new ByteCounter(96, "the report's findings take more than %d MiB", ReportException::tooLarge);
    private Json config = Json.ABSENT;
    private boolean hasChecked;

    GovulncheckRun(ReportFile file) {
        file.forEachRecord(cursor -> {
            Json message = cursor.fields(name -> {
                hasChecked |= name.equals("osv");
                return MESSAGES.contains(name);
            });
            config = config.or(message.get("config"));
            String progress = message.get("progress").text("message");
            // Version 1.0 writes no further message in a clean scan.
            hasChecked |= progress.startsWith("Checking")
                    || (!progress.isEmpty() && version().startsWith("v1.0."));
            message.list("finding").forEach(this::add);
        });
    }

    /** Other tools wrap govulncheck, and write the same messages under their own name. */
    String tool() {
        return ScanOutcome.toolName(Text.firstNonBlank(config.text("scanner_name"), "govulncheck"));
    }

    String version() {
        return config.text("scanner_version");
    }

    String manifest() {
        return config.is("scan_mode", "binary") ? "" : "go.mod";
    }

    /** Whether the tool got as far as comparing modules with advisories. The stream has no closing message. */
    boolean hasChecked() {
        return hasChecked;
    }

    /** Returns an advisory's findings once, because its record may be repeated. */
    Collection<Finding> takeFindings(String advisoryId) {
        Map<String, Finding> findings = findingsByAdvisory.remove(advisoryId);
        return findings == null ? List.of() : findings.values();
    }

    List<String> remainingIds() {
        return List.copyOf(findingsByAdvisory.keySet());
    }

    /** Says why the code is not affected, if the tool looked more closely than this finding and found nothing. */
    Optional<String> reasonUnaffected(Finding finding) {
        boolean checksCalls = config.is("scan_level", "symbol");
        if (finding.level() == Level.MODULE && (checksCalls || config.is("scan_level", "package"))) {
            return Optional.of("govulncheck found no import of a vulnerable package");
        }
        return finding.level() == Level.PACKAGE && checksCalls
                ? Optional.of("govulncheck found no call of a vulnerable function")
                : Optional.empty();
    }

    private void add(Json finding) {
        Json frame = finding.get("trace").at(0);
        Level level = frame.has("function") ? Level.SYMBOL : frame.has("package") ? Level.PACKAGE : Level.MODULE;
        Json module = Json.object(Map.of(
                "ecosystem", Json.scalar("Go"),
                "name", Json.scalar(frame.text("module")),
                "version", Json.scalar(frame.text("version"))));
        String id = finding.text("osv");
        String key = frame.text("module") + "@" + frame.text("version");
        String fixed = Text.cut(finding.text("fixed_version"), TextLimits.LABEL);
        Map<String, Finding> findings = findingsByAdvisory.computeIfAbsent(id, absent -> new TreeMap<>());
        Finding known = findings.get(key);
        if (known == null) {
            bytes.add(FINDING_BYTES + 4L * (id.length() + key.length()));
        }
        if (known == null || level.compareTo(known.level()) > 0) {
            findings.put(key, new Finding(module, fixed, level));
        }
    }
}
