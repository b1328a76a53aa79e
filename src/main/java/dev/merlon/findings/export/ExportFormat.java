package dev.merlon.findings.export;

import dev.merlon.infra.Release;
import java.util.Locale;
import tools.jackson.databind.json.JsonMapper;

/** The formats of an export. */
public enum ExportFormat {
    CSV("text/csv;charset=UTF-8"),
    JSON("application/json"),
    JSONL("application/x-ndjson"),
    SARIF("application/sarif+json");

    public final String contentType;
    public final String fileName = "findings." + this;

    ExportFormat(String contentType) {
        this.contentType = contentType;
    }

    ExportWriter newWriter(JsonMapper json) {
        String version = json.writeValueAsString(Release.VERSION);
        return switch (this) {
            case CSV -> new CsvExportWriter(json);
            case JSON -> new JsonExportWriter(json, "{\"findings\":[", ",", "],\"version\":" + version + "}\n");
            case JSONL -> new JsonExportWriter(json, "", "", "");
            case SARIF -> new SarifExportWriter(json);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Writes one {@link FindingPreview} on each line. */
    private record JsonExportWriter(JsonMapper json, String header, String separator, String footer)
            implements ExportWriter {
        @Override
        public String entry(FindingPreview finding, boolean isFirst) {
            return (isFirst ? "" : separator) + json.writeValueAsString(finding) + "\n";
        }
    }
}
