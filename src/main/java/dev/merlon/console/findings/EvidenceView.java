package dev.merlon.console.findings;

import dev.merlon.domain.Evidence;
import dev.merlon.domain.packages.PackageDetails;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Sorts a scanner's evidence into the parts of a finding's page. Facts that have no part of their own are listed by name. */
public final class EvidenceView {
    /** One step of a data flow. The line is 0 if it is not known. */
    public record FlowStep(String path, int line, String message) {}

    private static final Set<String> SHOWN_ELSEWHERE = Set.of(
            "snippet",
            "dataFlow",
            "fix",
            "references",
            "cwes",
            "tags",
            "solution",
            "advice",
            PackageDetails.EVIDENCE_FACT);

    private final String description;
    private final JsonNode facts;

    EvidenceView(Evidence evidence) {
        this.description = evidence.description();
        this.facts = JsonMapper.shared().valueToTree(evidence.factsWithoutOccurrences());
    }

    public String description() {
        return description;
    }

    public List<String> codeLines() {
        return text(facts.path("snippet")).stripTrailing().stripIndent().lines().toList();
    }

    public List<FlowStep> dataFlow() {
        return facts.path("dataFlow")
                .valueStream()
                .map(step ->
                        new FlowStep(text(step.path("path")), step.path("line").asInt(0), text(step.path("message"))))
                .toList();
    }

    /** What the scanner says to do, in words. */
    public String advice() {
        return Stream.of(
                        facts.path("solution"),
                        facts.path("advice"),
                        facts.path("fix").path("description"))
                .map(EvidenceView::text)
                .filter(text -> !text.isBlank())
                .collect(Collectors.joining("\n\n"));
    }

    /** The code that the scanner would put in place of the flagged code. */
    public List<String> replacements() {
        return facts.path("fix")
                .path("replacements")
                .valueStream()
                .map(replacement -> text(replacement.path("text")))
                .filter(text -> !text.isBlank())
                .toList();
    }

    public List<String> references() {
        return facts.path("references").valueStream().map(EvidenceView::text).toList();
    }

    /** The other facts, under labels such as "Current config". */
    public Map<String, String> others() {
        Map<String, String> others = new LinkedHashMap<>();
        facts.forEachEntry((name, value) -> {
            if (!SHOWN_ELSEWHERE.contains(name) && !text(value).isBlank()) {
                String words = String.join(" ", StringUtils.splitByCharacterTypeCamelCase(name));
                others.put(StringUtils.capitalize(words.toLowerCase(Locale.ROOT)), text(value));
            }
        });
        return others;
    }

    private static String text(JsonNode value) {
        if (value.isArray() && value.valueStream().noneMatch(JsonNode::isContainer)) {
            return value.valueStream().map(EvidenceView::text).collect(Collectors.joining("\n"));
        }
        return value.isContainer() ? (value.isEmpty() ? "" : value.toPrettyString()) : value.asString("");
    }
}
