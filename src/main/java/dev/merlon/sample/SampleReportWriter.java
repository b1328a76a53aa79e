package dev.merlon.sample;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.merlon.sample.SampleScript.FlawUse;
import dev.merlon.sample.SampleScript.ScanSeries;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes the report that a scanner would have written on a given day. {@code reports.yaml} describes its templates. */
final class SampleReportWriter {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final Pattern VARIABLE = Pattern.compile("<(\\w+)>");
    private static final int NEVER = -1;
    private static final int HISTORY_DAYS = 180;

    /** One flaw in one module on the day of the report, with the values that templates can use. */
    private record Flaw(ObjectNode values, boolean isOpen) {}

    private final JsonNode templates = SampleScript.read("reports.yaml", JsonNode.class);
    private final JsonNode definitions = SampleScript.read("flaws.yaml", JsonNode.class);

    String write(ScanSeries series, List<FlawUse> uses, int day) {
        List<Flaw> flaws = new ArrayList<>();
        for (FlawUse use : uses) {
            requireNonNullElse(use.in(), List.of("")).forEach(module -> flaws.add(flawOn(day, series, use, module)));
        }
        ObjectNode values = requireNonNullElse(series.values(), NODES.objectNode());
        return fill(templates.required(series.report()), values, flaws).toString();
    }

    private Flaw flawOn(int day, ScanSeries series, FlawUse use, String module) {
        // The seed makes every load tell the same history.
        SplittableRandom random = new SplittableRandom((series.repository() + use.flaw() + module).hashCode());
        int line = random.nextInt(24, 220);
        int seen = random.nextInt(100) < 45 ? HISTORY_DAYS : random.nextInt(3, HISTORY_DAYS);
        int fixed = NEVER;
        if (use.seen() != null) {
            seen = use.seen();
            fixed = requireNonNullElse(use.fixed(), NEVER);
        } else if (random.nextInt(100) < 88) {
            fixed = seen - 20 - random.nextInt(requireNonNull(series.fixesWithin()));
        }

        ObjectNode values = definitions.required(use.flaw()).asObject().deepCopy();
        values.put("id", use.flaw()).put("module", module).put("line", line);
        values.put("callLine", line - 9).put("sourceLine", random.nextInt(8, 60));
        boolean isOpen = day <= seen && day > fixed;
        values.put("result", isOpen ? "FAIL" : "PASS");
        if (day <= fixed && values.has("fixedIn")) {
            values.set("version", values.get("fixedIn"));
        }
        return new Flaw(values, isOpen);
    }

    private static JsonNode fill(JsonNode template, ObjectNode values, List<Flaw> flaws) {
        if (template.isString()) {
            return fillText(template.asString(), values, flaws);
        }
        if (template.isArray()) {
            ArrayNode items = NODES.arrayNode();
            template.forEach(item -> items.addAll(expand(item, values, flaws)));
            return items;
        }
        if (!template.isObject()
                || (template.has("if") && !values.has(template.get("if").asString()))) {
            return template.isObject() ? NODES.missingNode() : template;
        }
        ObjectNode filled = NODES.objectNode();
        template.forEachEntry((name, field) -> {
            JsonNode value = fill(field, values, flaws);
            if (!value.isMissingNode()) {
                filled.set(name, value);
            }
        });
        return filled.remove(List.of("each", "if"));
    }

    private static List<JsonNode> expand(JsonNode item, ObjectNode values, List<Flaw> flaws) {
        String each = item.path("each").asString("");
        List<ObjectNode> scopes = each.isEmpty()
                ? List.of(values)
                : flaws.stream()
                        .filter(flaw -> flaw.isOpen() || each.equals("flaw"))
                        .map(flaw -> values.deepCopy().setAll(flaw.values()))
                        .toList();
        return scopes.stream()
                .map(scope -> fill(item, scope, flaws))
                .filter(filled -> !filled.isMissingNode())
                .distinct()
                .toList();
    }

    /** A text that is only a variable takes the variable's type. In a longer one, an unknown name stays as it is. */
    private static JsonNode fillText(String text, ObjectNode values, List<Flaw> flaws) {
        Matcher variables = VARIABLE.matcher(text);
        if (variables.matches()) {
            return fill(values.path(variables.group(1)), values, flaws);
        }
        return NODES.stringNode(variables.replaceAll(found -> Matcher.quoteReplacement(
                values.has(found.group(1))
                        ? fillText(found.group(), values, flaws).asString()
                        : found.group())));
    }
}
