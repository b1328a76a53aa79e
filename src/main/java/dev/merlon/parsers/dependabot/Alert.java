package dev.merlon.parsers.dependabot;

import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.packages.AdvisoryBuilder;
import dev.merlon.parsers.packages.FoundPackage;
import dev.merlon.parsers.packages.ManifestFiles;
import dev.merlon.parsers.packages.PackageNames;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One alert. The REST API writes its fields in snake case, and the GraphQL API in camel case. */
record Alert(Json json) {
    private static final Pattern EXACT_REQUIREMENT = Pattern.compile("=++ *+([^\\s,]++)");

    /** Returns the alert's number in its repository, or -1. */
    int number() {
        return json.index("number");
    }

    /** Returns the repository's full name, which only an organisation's list gives; or empty. */
    String repository() {
        return json.get("repository").firstText("full_name", "nameWithOwner");
    }

    boolean isFixed() {
        return json.has("state") ? json.is("state", "fixed") : json.has("fixedAt");
    }

    /** Only the GraphQL API gives the version, and only as the manifest's requirement. */
    FoundPackage foundPackage(RepositoryPaths paths) {
        Json dependency = json.get("dependency");
        Json named = dependency.get("package").or(vulnerability().get("package"));
        String file = Text.firstNonBlank(dependency.text("manifest_path"), json.text("vulnerableManifestPath"));
        String ecosystem = switch (named.keyword("ecosystem")) {
            case "" -> ManifestFiles.ecosystemOf(Text.firstNonBlank(file, json.text("vulnerableManifestFilename")));
            case "actions" -> "github";
            case "erlang" -> "hex";
            default -> named.text("ecosystem");
        };
        Matcher exact =
                EXACT_REQUIREMENT.matcher(json.text("vulnerableRequirements").strip());
        PackageVersion version =
                PackageNames.of("", ecosystem, named.text("name"), exact.matches() ? exact.group(1) : "");
        Boolean direct = switch (Text.firstNonBlank(
                dependency.keyword("relationship"), json.keyword("dependencyRelationship"))) {
            case "direct" -> true;
            case "transitive" -> false;
            default -> null;
        };
        return new FoundPackage(version, paths.findingPath(FilePath.of(ManifestFiles.usualName(file))), 0, direct);
    }

    AdvisoryBuilder advisory() {
        Json record = json.first("security_advisory", "securityAdvisory")
                .or(vulnerability().get("advisory"));
        List<String> ids = new ArrayList<>(record.textsOf("ghsa_id", "ghsaId", "cve_id"));
        record.list("identifiers").forEach(identifier -> ids.addAll(identifier.textsOf("value")));
        Json epss = record.get("epss").at(0);
        AdvisoryBuilder advisory = new AdvisoryBuilder(ids.isEmpty() ? "" : ids.get(0))
                .aliases(ids)
                .severity(vulnerability().text("severity"))
                .severity(record.text("severity"))
                .epss(epss.text("percentage"), epss.text("percentile"))
                .fixedIn(vulnerability()
                        .first("first_patched_version", "firstPatchedVersion")
                        .text("identifier"))
                .title(record.text("summary"))
                .description(record.text("description"))
                .references(record.list("references").stream()
                        .map(link -> link.text("url"))
                        .toList());
        Json cwes = record.get("cwes");
        cwes.get("nodes").or(cwes).list().forEach(cwe -> advisory.cwes(cwe.first("cwe_id", "cweId")));
        Json scores = record.first("cvss_severities", "cvssSeverities");
        for (Json score :
                List.of(scores.first("cvss_v4", "cvssV4"), scores.first("cvss_v3", "cvssV3"), record.get("cvss"))) {
            String vector = score.firstText("vector_string", "vectorString");
            // An advisory without a vector has the score 0, which is no rating.
            if (!vector.isEmpty()) {
                advisory.cvss(score.text("score"), vector, "");
            }
        }
        return isDismissed() ? advisory.suppressed(dismissal()) : advisory;
    }

    private Json vulnerability() {
        return json.first("security_vulnerability", "securityVulnerability");
    }

    private boolean isDismissed() {
        return json.has("state")
                ? json.keyword("state").endsWith("dismissed")
                : json.first("dismissedAt", "autoDismissedAt").isPresent();
    }

    private String dismissal() {
        List<String> reasons = json.textsOf("dismissed_reason", "dismissReason", "dismissed_comment", "dismissComment");
        return "Dismissed on GitHub" + (reasons.isEmpty() ? "" : ": " + String.join(": ", reasons));
    }
}
