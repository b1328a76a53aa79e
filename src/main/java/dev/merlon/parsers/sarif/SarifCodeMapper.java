package dev.merlon.parsers.sarif;

import dev.merlon.domain.Location;
import dev.merlon.domain.code.CodeText;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.CodeResult;
import dev.merlon.parsers.mapping.CodeResult.Step;
import dev.merlon.parsers.mapping.QuotedLines;
import dev.merlon.parsers.mapping.SuggestedFix;
import dev.merlon.parsers.mapping.SuggestedFix.Replacement;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.sarif.SarifArtifacts.Artifact;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the parts that only a result about code has: its language, fingerprint, data flow and fix. */
record SarifCodeMapper(ArtifactPathResolver resolver, Json sharedSteps, String defaultLanguage) {
    private static final List<String> REGION_FIELDS = List.of(
            "startLine", "startColumn", "endLine", "endColumn", "charOffset", "charLength", "byteOffset", "byteLength");

    CodeResult read(FailedResult failure, Artifact artifact) {
        Json result = failure.result();
        SarifRule rule = failure.rule();
        String message = Text.firstNonBlank(failure.message(), rule.summary());
        String language = failure.region().text("sourceLanguage");
        return new CodeResult(rule.toCodeRule(result), failure.severity(), failure.location(), message)
                .snippet(failure.snippet())
                .statement(statement(failure))
                .endColumn(failure.region().intOrZero("endColumn"))
                .language(Text.firstNonBlank(language, artifact.language(), defaultLanguage))
                .logicalLocation(failure.logicalLocation())
                .fingerprint(SarifFingerprints.of(result, rule.id(), failure.location()))
                .suppression(failure.suppression())
                .flow(flow(result, rule))
                .fix(fix(result.get("fixes").at(0), rule));
    }

    /**
     * Completes a snippet that is only the first line of a wrapped statement, as Bandit's are, from the lines around it.
     * Returns empty text if the snippet is complete.
     */
    private static String statement(FailedResult failure) {
        Json context = failure.primaryLocation().get("physicalLocation").get("contextRegion");
        Location location = failure.location();
        int firstLine = context.intOrZero("startLine");
        if (firstLine == 0
                || location.startLine() < firstLine
                || location.endLine() == location.startLine()
                || !new CodeText(failure.snippet(), location.path()).isUnfinished()) {
            return "";
        }
        List<String> lines = SarifMessages.literal(context.get("snippet"))
                .lines()
                .skip(location.startLine() - firstLine)
                .limit(CodeText.MAX_STATEMENT_LINES)
                .toList();
        return QuotedLines.firstStatement(lines, (int) failure.snippet().lines().count(), location.path());
    }

    private List<Step> flow(Json result, SarifRule rule) {
        Json thread = result.get("codeFlows").at(0).get("threadFlows").at(0);
        List<Step> steps = new ArrayList<>();
        for (Json entry : CodeResult.trimFlow(thread.list("locations"))) {
            Json shared = sharedSteps.at(entry.index("index"));
            Json location = entry.get("location").or(shared.get("location"));
            Json physical = location.get("physicalLocation");
            if (location.isObject()) {
                steps.add(new Step(
                        resolver.evidencePath(physical.get("artifactLocation")),
                        physical.get("region").intOrZero("startLine"),
                        SarifMessages.format(location.get("message"), rule)));
            }
        }
        return steps;
    }

    private @Nullable SuggestedFix fix(Json fix, SarifRule rule) {
        if (!fix.isObject()) {
            return null;
        }
        List<Replacement> replacements = new ArrayList<>();
        for (Json change : fix.list("artifactChanges")) {
            if (replacements.size() > TextLimits.ENTRIES) {
                break;
            }
            String path = resolver.evidencePath(change.get("artifactLocation"));
            for (Json replacement : change.list("replacements")) {
                Json inserted = replacement.get("insertedContent");
                // Binary content cannot be kept. Drop its region too, so that the fix does not look like a deletion.
                Json deleted = inserted.has("binary") ? Json.ABSENT : replacement.get("deletedRegion");
                replacements.add(new Replacement(path, region(deleted), inserted.text("text")));
            }
        }
        return new SuggestedFix(SarifMessages.format(fix.get("description"), rule), replacements);
    }

    private static Map<String, Integer> region(Json region) {
        return REGION_FIELDS.stream()
                .filter(name -> region.index(name) >= 0)
                .collect(Collectors.toMap(name -> name, region::index));
    }
}
