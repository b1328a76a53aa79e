package dev.merlon.parsers.vex;

import dev.merlon.domain.vex.ExportedProductIds;
import dev.merlon.domain.vex.Justification;
import dev.merlon.domain.vex.VexProduct;
import dev.merlon.domain.vex.VexStatement;
import dev.merlon.domain.vex.VexStatus;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportCursor;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.packages.ImageNames;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the vulnerabilities of a CycloneDX document that has no components as VEX statements. */
public final class CycloneDxVexReader {
    private static final Map<String, VexStatus> STATUS_BY_STATE = Map.of(
            "not_affected", VexStatus.NOT_AFFECTED,
            "false_positive", VexStatus.NOT_AFFECTED,
            "exploitable", VexStatus.AFFECTED,
            "resolved", VexStatus.FIXED,
            "resolved_with_pedigree", VexStatus.FIXED);

    /** The nearest of OpenVEX's justifications. */
    private static final Map<String, Justification> JUSTIFICATIONS = Map.of(
            "code_not_present", Justification.VULNERABLE_CODE_NOT_PRESENT,
            "code_not_reachable", Justification.VULNERABLE_CODE_NOT_IN_EXECUTE_PATH,
            "requires_dependency", Justification.COMPONENT_NOT_PRESENT,
            "requires_configuration", Justification.VULNERABLE_CODE_CANNOT_BE_CONTROLLED_BY_ADVERSARY,
            "requires_environment", Justification.VULNERABLE_CODE_CANNOT_BE_CONTROLLED_BY_ADVERSARY,
            "protected_by_compiler", Justification.INLINE_MITIGATIONS_ALREADY_EXIST,
            "protected_at_runtime", Justification.INLINE_MITIGATIONS_ALREADY_EXIST,
            "protected_at_perimeter", Justification.INLINE_MITIGATIONS_ALREADY_EXIST,
            "protected_by_mitigating_control", Justification.INLINE_MITIGATIONS_ALREADY_EXIST);

    private final StatementCollector collector;
    private final String rootRef;
    private final @Nullable NamedProduct root;
    private final @Nullable Instant issued;

    private CycloneDxVexReader(Json metadata, StatementCollector collector) {
        this.collector = collector;
        this.rootRef = metadata.get("component").text("bom-ref").strip();
        this.root = identifyRoot(metadata.get("component"));
        this.issued = collector.timeOrWarn(metadata, "timestamp");
    }

    /** Passes the statements to the sink. The cursor must be before the document's root. */
    public static void read(ReportCursor cursor, Json metadata, ReadOptions options, ReportSink sink) {
        StatementCollector collector = new StatementCollector(options, sink);
        CycloneDxVexReader reader = new CycloneDxVexReader(metadata, collector);
        cursor.enterRoot();
        while (cursor.seek("vulnerabilities")) {
            cursor.forEach(() -> reader.readVulnerability(cursor.value()));
        }
        collector.finish();
    }

    private static @Nullable NamedProduct identifyRoot(Json component) {
        String ref = component.text("bom-ref").strip();
        if (ExportedProductIds.isRepository(ref)) {
            return NamedProduct.ofId(ref);
        }
        String purl = component.text("purl");
        NamedProduct byPurl = NamedProduct.isPurl(purl) ? NamedProduct.ofId(purl) : null;
        String name = component.text("name").strip();
        String version = component.text("version").strip();
        if (byPurl != null) {
            // A library's own VEX is about that package, and says nothing of the others in a repository.
            boolean isLibrary = component.is("type", "library") || component.is("type", "framework");
            return isLibrary ? byPurl : byPurl.asApplication();
        }
        if (component.is("type", "container")) {
            String versioned = version.isEmpty() ? name : name + (version.contains(":") ? "@" : ":") + version;
            return NamedProduct.ofImage(ImageNames.of(List.of(name, versioned), "", ""), !name.contains("/"));
        }
        NamedProduct byName = NamedProduct.ofName(name, version);
        return byName == null ? null : byName.asApplication();
    }

    private void readVulnerability(Json vulnerability) {
        Json analysis = vulnerability.get("analysis");
        Instant updated = collector.timeOrWarn(analysis, "lastUpdated");
        Instant own = updated != null ? updated : collector.timeOrWarn(analysis, "firstIssued");
        StatementCollector.Verdict verdict = new StatementCollector.Verdict(
                STATUS_BY_STATE.getOrDefault(
                        StatementCollector.keyword(analysis.text("state")), VexStatus.UNDER_INVESTIGATION),
                justificationOf(StatementCollector.keyword(analysis.text("justification"))),
                analysis.text("detail"),
                new VexStatement.Times(own, issued, null));
        List<String> ids = StatementCollector.ids(Stream.concat(
                Stream.of(vulnerability.text("id")),
                vulnerability.list("references").stream().map(alias -> alias.text("id"))));

        List<Json> targets = vulnerability.list("affects");
        if (targets.isEmpty()) {
            collector.add(ids, verdict, null, null);
        }
        for (Json target : targets) {
            String ref = localRef(target.textOrOwn("ref").strip());
            if (!ref.isEmpty() && ref.equals(rootRef)) {
                addAboutRoot(ids, verdict, target.list("versions"));
            } else {
                addAboutPackage(ids, verdict, ref, target.list("versions"));
            }
        }
    }

    /** If the document gives the product's version, entries about its other versions do not count. */
    private void addAboutRoot(List<String> ids, StatementCollector.Verdict verdict, List<Json> versions) {
        if (root == null || versions.isEmpty()) {
            collector.add(ids, verdict, null, root);
            return;
        }
        for (Json listed : versions) {
            String version = listed.firstText("version", "range");
            if (version.isEmpty() && root.type() != NamedProduct.Type.APPLICATION) {
                collector.add(ids, verdict, null, null);
                continue;
            }
            NamedProduct product = root.withVersions(version);
            VexProduct.Component component = product.component();
            if (component == null || root.versions().isEmpty()) {
                // Merlon does not know which version of an application it has, so an unaffected one clears nothing.
                collector.add(
                        ids,
                        root.type() == NamedProduct.Type.APPLICATION ? verdict : verdictFor(listed, verdict),
                        null,
                        product);
            } else if (component.includes(component.ecosystem(), root.versions())) {
                collector.add(ids, verdictFor(listed, verdict), null, root);
            }
        }
    }

    private void addAboutPackage(
            List<String> ids, StatementCollector.Verdict verdict, String ref, List<Json> versions) {
        NamedProduct component = NamedProduct.isPurl(ref) ? NamedProduct.ofId(ref) : NamedProduct.ofSbomRef(ref);
        if (component == null || versions.isEmpty()) {
            collector.add(ids, verdict, root, component);
            return;
        }
        for (Json listed : versions) {
            String version = listed.firstText("version", "range");
            collector.add(
                    ids, verdictFor(listed, verdict), root, version.isEmpty() ? null : component.withVersions(version));
        }
    }

    private static StatementCollector.Verdict verdictFor(Json listedVersion, StatementCollector.Verdict verdict) {
        boolean isCleared = listedVersion.is("status", "unaffected") && verdict.status() != VexStatus.FIXED;
        return isCleared ? verdict.withStatus(VexStatus.NOT_AFFECTED) : verdict;
    }

    /** Takes the ref from a link of the form {@code urn:cdx:serial/version#ref}, where it may be percent-encoded. */
    private static String localRef(String ref) {
        if (!ref.startsWith("urn:cdx:")) {
            return ref;
        }
        String fragment = ref.substring(ref.indexOf('#') + 1);
        // A purl whose own @ is encoded was encoded once more for the link.
        boolean isVerbatim = NamedProduct.isPurl(fragment) && fragment.contains("@");
        return isVerbatim ? fragment : Text.urlDecoded(fragment.replace("+", "%2B"));
    }

    /** Translates one of CycloneDX's justifications, given in lower case. */
    public static @Nullable Justification justificationOf(String word) {
        return JUSTIFICATIONS.get(word);
    }
}
