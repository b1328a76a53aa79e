package dev.merlon.parsers.migration;

import dev.merlon.domain.PeerNames;
import dev.merlon.domain.migration.Omissions;
import dev.merlon.domain.migration.PeerExport;
import dev.merlon.domain.migration.PeerFinding;
import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.ByteCounter;
import dev.merlon.parsers.input.Text;
import dev.merlon.redaction.Redactor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the findings of one export, and keeps them within the memory limit. */
final class ExportCollector {
    /** The longest reason or comment that the triage routes accept. */
    private static final int MAX_TEXT = 10_000;

    /** An estimate of a finding's heap size without its texts, including what the import builds from it. */
    private static final int FINDING_BYTES = 6_000;

    private final String peer;
    private final List<PeerFinding> findings = new ArrayList<>();
    private final Omissions omissions = new Omissions();
    private final ByteCounter bytes = new ByteCounter(
            192,
            "the export's findings take more than %d MiB; send it with the client's command migrate, which splits it",
            ReportException::tooLarge);
    private String project = "";
    private int results;

    ExportCollector(String peer) {
        this.peer = peer;
    }

    /** Notes the project that a finding belongs to. The name is empty if the export does not say. */
    void project(String name) {
        if (!project.isEmpty() && !name.isBlank() && !project.equalsIgnoreCase(name.strip())) {
            throw ReportException.malformed("the export has findings of several projects, and an import is for one"
                    + " repository; send it with the client's command migrate, which splits it");
        }
        project = Text.firstNonBlank(project, name.strip());
    }

    /** Counts one of the file's findings, and returns its position among them, from 1. */
    int count() {
        return ++results;
    }

    void add(PeerFinding finding) {
        long text = finding.observation().evidence().description().length()
                + finding.comments().stream().mapToLong(String::length).sum();
        bytes.add(FINDING_BYTES + 2 * text);
        findings.add(finding);
    }

    Omissions omissions() {
        return omissions;
    }

    /** Returns a comment that starts with its author and date, since in Merlon the migrating account adds it. */
    String comment(String author, @Nullable Instant time, String text, String label) {
        String origin = Stream.of(author.strip(), time == null ? "" : ExportTimes.dayOf(time))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
        return limited((origin.isEmpty() ? "In " : origin + " in ") + peer + ": " + text.strip(), label);
    }

    String limited(String text, String label) {
        if (text.length() > MAX_TEXT) {
            omissions.add("The end of a comment or reason that has more than 10,000 characters", label);
        }
        return Redactor.TEXT.mask(text, MAX_TEXT);
    }

    void finish(ReportSink sink) {
        String repository = project.isEmpty() ? "" : PeerNames.repository(project);
        sink.addExport(new PeerExport(peer, repository, results, findings, omissions));
    }
}
