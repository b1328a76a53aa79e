package dev.merlon.cli.migrate;

import dev.merlon.cli.output.Terminal;
import dev.merlon.cli.output.TextTable;
import dev.merlon.cli.support.Texts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * What a run has brought over, and what it could not.
 *
 * @param ofSource what is left out of no project in particular
 */
public record MigrationReport(List<ProjectResult> results, List<LeftOut> ofSource, boolean isDryRun) {
    private static final int MAX_NAMED = 10;

    public boolean hasErrors() {
        return results.stream().anyMatch(result -> !result.error().isEmpty());
    }

    public Map<String, Object> toJson() {
        Map<String, Object> json = new LinkedHashMap<>(Map.of("dryRun", isDryRun));
        json.put("projects", results.stream().map(ProjectResult::toJson).toList());
        json.put("notCarried", ofSource.stream().map(LeftOut::toJson).toList());
        return json;
    }

    public void print(Terminal terminal) {
        TextTable table = new TextTable("PROJECT", "REPOSITORY", "FINDINGS", "ALREADY THERE", "DECISIONS", "COMMENTS");
        results.forEach(result -> table.add(
                result.project(),
                result.repository(),
                Long.toString(result.carried()),
                Long.toString(result.alreadyCarried()),
                Long.toString(result.decisions()),
                Long.toString(result.comments())));
        table.print(terminal);
        terminal.line("");
        terminal.line((isDryRun ? "This was a dry run. It would bring over " : "Brought over ")
                + total(ProjectResult::carried, "finding") + ", " + total(ProjectResult::decisions, "decision")
                + " and "
                + total(ProjectResult::comments, "comment") + " of " + Texts.count(results.size(), "project") + ".");
        List<LeftOut> leftOut = LeftOut.byCause(
                Stream.concat(ofSource.stream(), results.stream().flatMap(MigrationReport::leftOutOf)));
        terminal.line(leftOut.isEmpty() ? "Nothing was left out." : "Not carried:");
        for (LeftOut each : leftOut) {
            terminal.line("- " + each.cause() + (each.count() == 0 ? "" : " (" + each.count() + ")"));
            each.items().stream().limit(MAX_NAMED).forEach(item -> terminal.line("    " + item));
            if (each.items().size() > MAX_NAMED) {
                terminal.line("    and " + (each.items().size() - MAX_NAMED) + " more, which --json lists");
            }
        }
    }

    private static Stream<LeftOut> leftOutOf(ProjectResult result) {
        String project = result.project();
        Stream<LeftOut> named = result.notCarried().stream()
                .map(each -> new LeftOut(
                        each.cause(),
                        each.count(),
                        each.items().isEmpty()
                                ? List.of(project)
                                : each.items().stream()
                                        .map(item -> project + ": " + item)
                                        .toList()));
        LeftOut rest =
                new LeftOut("The rest of a project, after an error", 1, List.of(project + ": " + result.error()));
        return result.error().isEmpty() ? named : Stream.concat(named, Stream.of(rest));
    }

    private String total(ToLongFunction<ProjectResult> count, String noun) {
        return Texts.count(results.stream().mapToLong(count).sum(), noun);
    }
}
