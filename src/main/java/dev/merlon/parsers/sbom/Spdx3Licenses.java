package dev.merlon.parsers.sbom;

import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.packages.PackageMetadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.Strings;

/** The licences of an SPDX 3 document. Each is an element, which a relationship links to its package. */
final class Spdx3Licenses {
    /** A set of licences may contain itself, so resolving one package's licence visits at most this many. */
    private static final int MAX_VISITS = 50;

    private record LicenseSet(String operator, List<String> members) {}

    private final SbomIndex sbom;
    private final Map<String, String> expressions = new HashMap<>();
    private final Map<String, LicenseSet> sets = new HashMap<>();
    private final Map<String, List<String>> concluded = new HashMap<>();
    private final Map<String, List<String>> declared = new HashMap<>();
    private int visits;

    Spdx3Licenses(SbomIndex sbom) {
        this.sbom = sbom;
    }

    /** Takes note of a licence or of a link to one, and ignores any other element. */
    void note(Json element) {
        String id = Spdx3Reader.idOf(element);
        switch (Spdx3Reader.typeOf(element)) {
            case "simplelicensing_LicenseExpression" ->
                noteExpression(id, element.text("simplelicensing_licenseExpression"));
            case "expandedlicensing_CustomLicense", "simplelicensing_SimpleLicensingText" ->
                noteExpression(id, element.text("name"));
            case "expandedlicensing_ConjunctiveLicenseSet" -> noteSet(id, " AND ", element);
            case "expandedlicensing_DisjunctiveLicenseSet" -> noteSet(id, " OR ", element);
            default -> {
                if (element.is("relationshipType", "hasconcludedlicense")) {
                    noteLink(element, concluded);
                } else if (element.is("relationshipType", "hasdeclaredlicense")) {
                    noteLink(element, declared);
                }
            }
        }
    }

    /** Returns a licence expression, or empty. */
    String concludedFor(String packageId) {
        return expressionFor(concluded.getOrDefault(packageId, List.of()));
    }

    String declaredFor(String packageId) {
        return expressionFor(declared.getOrDefault(packageId, List.of()));
    }

    private void noteExpression(String id, String expression) {
        if (!expression.isBlank()) {
            sbom.countLink(id, expression);
            expressions.put(id, Text.cut(expression.strip(), TextLimits.MESSAGE));
        }
    }

    private void noteSet(String id, String operator, Json element) {
        sbom.countLink(id);
        sets.put(id, new LicenseSet(operator, idsIn(element.list("expandedlicensing_member"))));
    }

    private void noteLink(Json relationship, Map<String, List<String>> links) {
        String from = Spdx3Reader.idOf(relationship.get("from"));
        sbom.countLink(from);
        links.computeIfAbsent(from, absent -> new ArrayList<>(1)).addAll(idsIn(relationship.list("to")));
    }

    private List<String> idsIn(List<Json> references) {
        List<String> ids = references.stream().map(Spdx3Reader::idOf).toList();
        ids.forEach(sbom::countLink);
        return ids;
    }

    private String expressionFor(List<String> ids) {
        visits = 0;
        return join(new LicenseSet(" AND ", ids));
    }

    private String join(LicenseSet set) {
        List<String> parts = new ArrayList<>();
        for (String member : set.members()) {
            if (++visits > MAX_VISITS) {
                // This reads as an unknown licence, so that a policy cannot allow the package by the others alone.
                parts.add("LicenseRef-further-licences");
                break;
            }
            parts.add(resolve(member));
        }
        parts.removeIf(part -> !PackageMetadata.isLicense(part));
        return parts.stream()
                .map(part -> parts.size() > 1 && part.contains(" ") ? "(" + part + ")" : part)
                .collect(Collectors.joining(set.operator()));
    }

    /** A licence on SPDX's list needs no element, because its id ends with its name. */
    private String resolve(String id) {
        LicenseSet set = sets.get(id);
        if (set != null) {
            return join(set);
        }
        boolean isPlaceholder = Strings.CS.endsWithAny(id, "NoAssertionLicense", "NoneLicense");
        return isPlaceholder ? "" : expressions.getOrDefault(id, Text.cut(FilePath.nameOf(id), TextLimits.LABEL));
    }
}
