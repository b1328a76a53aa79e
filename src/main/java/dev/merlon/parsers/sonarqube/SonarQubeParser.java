package dev.merlon.parsers.sonarqube;

import dev.merlon.domain.Kind;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import java.util.Set;

/**
 * Parses the pages of SonarQube's {@code api/issues/search} and {@code api/hotspots/search}, one after the other or in
 * an array. It also reads bare arrays of their records, and the JSON of the {@code sonar-report} tool.
 */
public final class SonarQubeParser extends ReportParser {
    static final String ID = "sonarqube";

    public SonarQubeParser() {
        super(ID, Set.of(Kind.CODE), CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return isPage(signature, "")
                || isPage(signature, "[].")
                || signature.hasAll("sonarBaseURL", "issues[]")
                || (signature.hasAll("[].key", "[].component", "[].project")
                        && signature.hasAny("[].rule", "[].vulnerabilityProbability"));
    }

    private static boolean isPage(FileSignature signature, String prefix) {
        return signature.hasAny(prefix + "issues[]", prefix + "hotspots[]")
                && (signature.hasAll(prefix + "paging.pageIndex", prefix + "paging.total")
                        || signature.hasAll(prefix + "total", prefix + "p", prefix + "ps"));
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        SonarQubeExport export = new SonarQubeExport(options, sink);
        // The rules come after the issues that refer to them.
        file.forEachRecord(export::readRules);
        file.forEachRecord(export::readPage);
        export.finish();
    }
}
