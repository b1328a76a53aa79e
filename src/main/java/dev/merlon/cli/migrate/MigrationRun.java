package dev.merlon.cli.migrate;

import dev.merlon.cli.http.ApiRequest;
import dev.merlon.cli.http.MerlonApi;
import dev.merlon.cli.http.QueryParameters;
import dev.merlon.cli.output.Terminal;
import dev.merlon.cli.support.CliException;
import dev.merlon.cli.support.Texts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Sends a source's projects to Merlon, one after the other and each in parts.
 *
 * @param repository empty to name each repository after its project
 */
public record MigrationRun(PeerSource source, MerlonApi api, Terminal terminal, String repository, boolean isDryRun) {
    private static final int ALIASES_PER_CALL = 1_000;

    /** These concern one project, so the others go on. Any other error would recur, and ends the run. */
    private static final Set<Integer> PROJECT_ERRORS = Set.of(400, 404, 409, 413);

    public List<ProjectResult> migrate(List<SourceProject> projects, ProgressFile progress) throws IOException {
        List<ProjectResult> results = new ArrayList<>();
        for (SourceProject project : projects) {
            String position = "[" + (results.size() + 1) + "/" + projects.size() + "] " + project.label() + ": ";
            ProjectResult earlier = progress.find(project);
            ProjectResult result = earlier == null ? migrate(project, position) : earlier;
            results.add(result);
            if (earlier != null) {
                terminal.note(position + "finished before the interruption");
            } else if (!result.error().isEmpty()) {
                terminal.error(position + result.error());
            } else {
                progress.add(project, result);
                terminal.note(position + "done");
            }
        }
        progress.delete();
        return results;
    }

    private ProjectResult migrate(SourceProject project, String position) throws IOException {
        ProjectResult result = ProjectResult.empty(project);
        try {
            ProjectFindings findings = source.read(project);
            int sent = 0;
            for (List<FindingSpool.Entry> part : findings.parts()) {
                Map<String, Object> query = new QueryParameters()
                        .add("repository", repository)
                        .addIfTrue("dryRun", isDryRun)
                        .toMap();
                ApiRequest request = ApiRequest.postJson("/imports", query, findings.toExport(part));
                result = result.plus(
                        api.call(request.withIdempotencyKey(), "import").get("import"));
                sent += part.size();
                terminal.note(position + sent + " of " + Texts.count(findings.size(), "finding") + " sent");
            }
            // On the peers' routes a name means the repository of that name, so an old id would lead to the wrong one.
            if (!isDryRun && repository.isEmpty()) {
                registerOldIds(findings);
            }
            return result;
        } catch (CliException failure) {
            if (!PROJECT_ERRORS.contains(failure.status())) {
                throw new CliException(
                        failure.getMessage() + ". Run the same command again to go on from " + project.label());
            }
            return result.failed(String.valueOf(failure.getMessage()));
        }
    }

    /** Lets the CI jobs that name a project, an engagement or a test by its id go on doing so. */
    private void registerOldIds(ProjectFindings findings) {
        findings.aliases().forEach((list, aliases) -> {
            List<Map<String, Object>> all = List.copyOf(aliases);
            for (int start = 0; start < all.size(); start += ALIASES_PER_CALL) {
                List<Map<String, Object>> some = all.subList(start, Math.min(all.size(), start + ALIASES_PER_CALL));
                api.call(ApiRequest.postJson("/imports/aliases", Map.of(), Map.of(list, some)), "registered");
            }
        });
    }
}
