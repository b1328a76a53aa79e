package dev.merlon.cli;

import dev.merlon.cli.http.HttpCaller;
import dev.merlon.cli.http.MerlonApi;
import dev.merlon.cli.http.ServerAddress;
import dev.merlon.cli.http.ServerKind;
import dev.merlon.cli.migrate.DefectDojoServer;
import dev.merlon.cli.migrate.DependencyTrackServer;
import dev.merlon.cli.migrate.ExportFiles;
import dev.merlon.cli.migrate.MigrationReport;
import dev.merlon.cli.migrate.MigrationRun;
import dev.merlon.cli.migrate.PeerSource;
import dev.merlon.cli.migrate.ProgressFile;
import dev.merlon.cli.migrate.ProjectResult;
import dev.merlon.cli.migrate.SourceProject;
import dev.merlon.cli.support.CliException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "migrate",
        description = {
            "Bring over the projects, findings, decisions and comments of DefectDojo or Dependency-Track.",
            "It reads the server's API, or the files that it has exported. Run it again to resume, or to bring over what"
                    + " has changed since."
        })
final class MigrateCommand extends ClientCommand {
    @Parameters(
            paramLabel = "FILE",
            description = "DefectDojo's findings as CSV or as its API's JSON, or Dependency-Track's as JSON.")
    List<String> files = new ArrayList<>();

    @Option(
            names = "--defectdojo",
            paramLabel = "URL",
            description = "Read this server, with the token in DEFECTDOJO_TOKEN.")
    String defectDojo = "";

    @Option(
            names = "--dependency-track",
            paramLabel = "URL",
            description = "Read this API server, with the key in DEPENDENCY_TRACK_TOKEN.")
    String dependencyTrack = "";

    @Option(names = "--project", paramLabel = "NAME", description = "Only this project or product. It can be repeated.")
    List<String> projects = new ArrayList<>();

    @Option(
            names = "--repository",
            paramLabel = "PATH",
            description = "The repository of one project, if that is not to have the project's name.")
    String repository = "";

    @Option(names = "--dry-run", description = "Count what would be brought over, and store nothing.")
    boolean dryRun;

    @Option(
            names = "--progress-file",
            paramLabel = "FILE",
            description = "Where an unfinished run notes its finished projects (default: merlon-migrate.progress).")
    String progressFile = "merlon-migrate.progress";

    MigrateCommand(Invocation invocation) {
        super(invocation);
    }

    @Override
    int run(MerlonApi api) throws IOException {
        if (Stream.of(files.isEmpty(), defectDojo.isEmpty(), dependencyTrack.isEmpty())
                        .filter(isAbsent -> !isAbsent)
                        .count()
                != 1) {
            throw new CliException("give one source: --defectdojo URL, --dependency-track URL, or exported files");
        }
        try (PeerSource source = openSource()) {
            List<SourceProject> selected = select(source.projects());
            String run = String.join("\n", api.server().url(), source.describe(), repository, projects.toString());
            ProgressFile progress = dryRun
                    ? ProgressFile.none()
                    : ProgressFile.open(invocation.folder().resolve(progressFile), run);
            List<ProjectResult> results =
                    new MigrationRun(source, api, terminal, repository, dryRun).migrate(selected, progress);
            MigrationReport report = new MigrationReport(results, source.omissions(), dryRun);
            if (json) {
                terminal.json(report.toJson());
            } else {
                report.print(terminal);
            }
            return report.hasErrors() ? MerlonCli.ERROR : MerlonCli.PASSED;
        }
    }

    private PeerSource openSource() throws IOException {
        if (!defectDojo.isEmpty()) {
            return new DefectDojoServer(connect(ServerKind.DEFECTDOJO, defectDojo), defectDojo, terminal);
        }
        return dependencyTrack.isEmpty()
                ? ExportFiles.read(files, invocation.folder(), terminal)
                : new DependencyTrackServer(
                        connect(ServerKind.DEPENDENCY_TRACK, dependencyTrack), dependencyTrack, terminal);
    }

    /** CI jobs often have the address with the API's path, so that is accepted too. */
    private HttpCaller connect(ServerKind kind, String url) {
        return new HttpCaller(
                kind,
                ServerAddress.parse(kind, url.strip().replaceFirst("/api(?:/v[12])?/*$", "")),
                invocation.environment().getOrDefault(kind.tokenVariable(), "").strip(),
                retries,
                Duration.ofSeconds(timeout),
                terminal);
    }

    private List<SourceProject> select(List<SourceProject> all) {
        for (String name : projects) {
            if (all.stream().noneMatch(project -> project.name().equalsIgnoreCase(name))) {
                throw new CliException("the source has no project " + name + ", or the token may not read it");
            }
        }
        List<SourceProject> selected = all.stream()
                .filter(project -> projects.isEmpty() || projects.stream().anyMatch(project.name()::equalsIgnoreCase))
                .toList();
        if (!repository.isEmpty()
                && selected.stream().map(SourceProject::name).distinct().count() > 1) {
            throw new CliException(
                    "--repository is for one project, and the source has several; name it with --project");
        }
        if (repository.isEmpty()
                && selected.stream().anyMatch(project -> project.name().isEmpty())) {
            throw new CliException("some findings name no project; give --repository, or export DefectDojo's findings"
                    + " with related_fields=true");
        }
        return selected;
    }
}
