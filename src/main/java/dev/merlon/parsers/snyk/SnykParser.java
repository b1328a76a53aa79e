package dev.merlon.parsers.snyk;

import dev.merlon.domain.Kind;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.ByteCounter;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Parses Snyk's JSON: one project, or an array of them. It takes two passes, since results precede their project. */
public final class SnykParser extends ReportParser {
    public SnykParser() {
        super("snyk", Set.of(Kind.DEPENDENCY, Kind.CONTAINER, Kind.CODE), CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return Stream.of("", "[].")
                .anyMatch(project -> signature.hasAll(project + "packageManager", project + "dependencyCount")
                        || signature.has(project + "infrastructureAsCodeIssues")
                        || signature.hasAll(project + "vulnerabilities[].packageName", project + "ok")
                        || signature.hasAll(project + "ok", project + "error", project + "path"));
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        // Each project is followed by its applications, if it is an image.
        List<SnykProject> projects = new ArrayList<>();
        ByteCounter bytes =
                new ByteCounter(96, "the report's projects take more than %d MiB", ReportException::tooLarge);
        file.forEachRecord(cursor -> {
            List<SnykProject> applications = new ArrayList<>();
            projects.add(
                    SnykProject.read(cursor, bytes, () -> applications.add(SnykProject.read(cursor, bytes, () -> {}))));
            projects.addAll(applications);
        });

        SnykScans scans = new SnykScans(options, sink);
        Iterator<SnykProject> next = projects.iterator();
        file.forEachRecord(cursor -> {
            SnykProject project = next.next();
            SnykScans.ProjectResults results = scans.open(project, project);
            cursor.forEachField(name -> {
                if (name.equals("applications")) {
                    cursor.forEachResult(() -> {
                        SnykScans.ProjectResults inImage = scans.open(next.next(), project);
                        cursor.forEachField(field -> inImage.read(field, cursor));
                    });
                } else {
                    results.read(name, cursor);
                }
            });
        });
        scans.finish();
    }
}
