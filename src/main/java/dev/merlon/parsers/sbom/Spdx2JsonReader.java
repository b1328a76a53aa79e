package dev.merlon.parsers.sbom;

import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.JsonCursor;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Reads SPDX 2 as JSON, in two passes: first the packages, then the relationships between them. */
final class Spdx2JsonReader {
    /** GitHub's API wraps the document in a field of this name. */
    static final String WRAPPER = "sbom";

    private static final Set<String> HEADER = Set.of("spdxVersion", "creationInfo", "documentDescribes", "name");

    private Spdx2JsonReader() {}

    static SpdxHeader read(ReportFile file, SpdxPackages packages) {
        Json header = walk(
                file, Map.of("packages", packages::add, "hasExtractedLicensingInfos", packages::addExtractedLicense));
        SpdxHeader.requireVersion2(header.text("spdxVersion"));
        Json creation = header.get("creationInfo");
        if (!creation.isObject() && !listsPackages(file)) {
            throw ReportException.malformed("the SPDX document has neither packages nor creationInfo");
        }
        header.textsOf("documentDescribes").forEach(packages::markDescribed);
        walk(
                file,
                Map.of(
                        "relationships",
                        link -> packages.addRelationship(
                                link.text("spdxElementId"),
                                link.text("relationshipType"),
                                link.text("relatedSpdxElement"))));
        String tool = Text.firstNonBlank(
                creation.textsOf("creators").stream().map(SpdxHeader::toolOf).toArray(String[]::new));
        return new SpdxHeader(header.text("name"), tool, creation.text("created"), false);
    }

    private static boolean listsPackages(ReportFile file) {
        Predicate<FileSignature> hasList = signature -> signature.hasAny("packages[]", WRAPPER + ".packages[]");
        return hasList.test(FileSignature.of(file, hasList));
    }

    /** Streams the named lists of the document, and returns its header. */
    private static Json walk(ReportFile file, Map<String, Consumer<Json>> lists) {
        BiPredicate<String, JsonCursor> isHeader = (name, cursor) -> {
            Consumer<Json> action = lists.get(name);
            if (action != null) {
                cursor.forEachResult(() -> action.accept(cursor.value()));
            }
            return HEADER.contains(name);
        };
        List<Json> wrapped = new ArrayList<>(1);
        Json header = file.fields((name, cursor) -> {
            if (name.equals(WRAPPER) && wrapped.isEmpty()) {
                wrapped.add(cursor.fields(inner -> isHeader.test(inner, cursor)));
            }
            return isHeader.test(name, cursor);
        });
        return wrapped.isEmpty() ? header : wrapped.get(0).or(header);
    }
}
