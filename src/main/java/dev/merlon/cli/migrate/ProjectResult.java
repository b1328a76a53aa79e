package dev.merlon.cli.migrate;

import dev.merlon.cli.http.QueryParameters;
import dev.merlon.cli.support.JsonValue;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the migration of one project did. The counts are of the peer's findings.
 *
 * @param repository empty if the project has no findings
 * @param error empty unless a server has rejected the project
 */
public record ProjectResult(
        String project,
        String repository,
        long carried,
        long alreadyCarried,
        long decisions,
        long comments,
        List<LeftOut> notCarried,
        String error) {
    static ProjectResult empty(SourceProject project) {
        return new ProjectResult(project.label(), "", 0, 0, 0, 0, List.of(), "");
    }

    static ProjectResult fromJson(JsonValue json) {
        return new ProjectResult(json.text("project"), "", 0, 0, 0, 0, List.of(), json.text("error"))
                .plus(json.text("repository"), json, "items");
    }

    /** Adds the receipt of one part. */
    ProjectResult plus(JsonValue receipt) {
        return plus(receipt.text("repository"), receipt.get("migration"), "findings");
    }

    ProjectResult failed(String message) {
        return new ProjectResult(
                project, repository, carried, alreadyCarried, decisions, comments, notCarried, message);
    }

    Map<String, Object> toJson() {
        Map<String, Object> json = new QueryParameters()
                .add("project", project)
                .add("repository", repository)
                .add("error", error)
                .toMap();
        json.put("carried", carried);
        json.put("alreadyCarried", alreadyCarried);
        json.put("decisions", decisions);
        json.put("comments", comments);
        json.put("notCarried", notCarried.stream().map(LeftOut::toJson).toList());
        return json;
    }

    private ProjectResult plus(String inRepository, JsonValue counts, String namesField) {
        Stream<LeftOut> more = counts.list("notCarried").stream()
                .map(each -> new LeftOut(each.text("cause"), each.number("count"), each.texts(namesField)));
        return new ProjectResult(
                project,
                inRepository,
                carried + counts.number("carried"),
                alreadyCarried + counts.number("alreadyCarried"),
                decisions + counts.number("decisions"),
                comments + counts.number("comments"),
                LeftOut.byCause(Stream.concat(notCarried.stream(), more)),
                error);
    }
}
