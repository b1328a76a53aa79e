package dev.merlon.parsers.sbom;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.packages.PackageCollector;
import dev.merlon.parsers.packages.PackageTarget;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses SPDX 2 as JSON or tag-value text, and SPDX 3 as JSON-LD. */
public final class SpdxParser extends ReportParser {
    private static final Pattern TAG_VALUE = Pattern.compile("(?m)^[ \\t]*+SPDXVersion[ \\t]*+:");
    private static final Pattern TOOL = Pattern.compile("(.+?)(?:[- @]v?(\\d.*)|-\\[not provided])?");

    public SpdxParser() {
        super("spdx", PackageTarget.KINDS, CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return isVersion3(signature)
                || signature.hasAny("spdxVersion", Spdx2JsonReader.WRAPPER + ".spdxVersion")
                || isTagValue(signature);
    }

    private static boolean isVersion3(FileSignature signature) {
        return signature.has("@graph[].spdxId")
                || signature.text("@context").contains("spdx.org/rdf/3")
                || signature.text("spdxVersion").startsWith("SPDX-3");
    }

    private static boolean isTagValue(FileSignature signature) {
        return signature.isPlainText() && TAG_VALUE.matcher(signature.head()).find();
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        SbomIndex sbom = new SbomIndex(options, sink);
        SpdxPackages packages = new SpdxPackages(sbom);
        SpdxHeader header = read(file, sbom, packages);
        packages.finish(header.name());
        if (header.mayBeCutShort()) {
            sink.warn("the SPDX document has no DESCRIBES relationship, so it may be cut short and closes nothing");
            sbom.markIncomplete();
        }

        Matcher tool = TOOL.matcher(Text.cut(header.tool(), TextLimits.LABEL));
        PackageCollector collector = tool.matches()
                ? sbom.startScan(tool.group(1), requireNonNullElse(tool.group(2), ""), id(), header.created())
                : sbom.startScan(id(), "", id(), header.created());
        sbom.fillInventory(collector, false);
        collector.finish();
    }

    private SpdxHeader read(ReportFile file, SbomIndex sbom, SpdxPackages packages) {
        FileSignature signature = FileSignature.of(file, this::recognises);
        if (isTagValue(signature)) {
            return SpdxTagValueReader.read(file, packages);
        }
        return isVersion3(signature)
                ? new Spdx3Reader(sbom, packages).read(file)
                : Spdx2JsonReader.read(file, packages);
    }
}
