package dev.merlon.parsers.generic;

import com.google.common.collect.ImmutableList;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A field of a finding, with its names: first Merlon's own, and then DefectDojo's and other usual ones. */
enum Field {
    TITLE("title"),
    SEVERITY("severity"),
    DESCRIPTION("description"),
    ID("id", "unique_id_from_tool", "finding id"),
    RULE("rule", "rule id", "vuln_id_from_tool"),
    KIND("kind"),
    STATUS("status"),
    DATE("date", "date found"),
    REMEDIATION("remediation", "mitigation", "recommendation"),
    IMPACT("impact"),
    STEPS("steps", "steps_to_reproduce"),
    REFERENCES("references"),
    TAGS("tags"),
    CWE("cwe", "CweId", "cwes", "CweIds"),
    ADVISORY("advisory", "cve", "Vulnerability Id", "vulnerability_ids"),
    CVSS_SCORE("cvssScore", "cvss", "cvssv3_score", "cvssv4_score"),
    CVSS_VECTOR("cvssVector", "cvssv3", "cvssv4"),
    EPSS("epss", "epss_score"),
    EPSS_PERCENTILE("epssPercentile"),
    KNOWN_EXPLOITED("knownExploited"),
    FILE("file", "file_path"),
    LINE("line"),
    SNIPPET("snippet"),
    URL("url", "urls", "endpoint", "endpoints"),
    METHOD("method"),
    PARAMETER("parameter", "param"),
    PAYLOAD("payload"),
    PACKAGE("package", "component_name"),
    VERSION("version", "component_version"),
    ECOSYSTEM("ecosystem"),
    PURL("purl"),
    FIXED_VERSION("fixedVersion", "fix_version"),

    // DefectDojo has these flags in place of a status.
    ACTIVE("active"),
    IS_MITIGATED("is_mitigated"),
    FALSE_POSITIVE("false_p", "FalsePositive"),
    RISK_ACCEPTED("risk_accepted"),
    OUT_OF_SCOPE("out_of_scope"),
    DUPLICATE("duplicate"),

    /** DefectDojo's fields that Merlon has no place for. */
    UNUSED(
            "verified",
            "under_review",
            "mitigated",
            "MitigatedDate",
            "severity_justification",
            "numerical_severity",
            "thread_id",
            "static_finding",
            "dynamic_finding",
            "scanner_confidence",
            "sast_source_object",
            "sast_sink_object",
            "sast_source_line",
            "sast_source_file_path",
            "nb_occurences",
            "publish_date",
            "service",
            "planned_remediation_date",
            "planned_remediation_version",
            "effort_for_fixing",
            "kev_date",
            "ransomware_used",
            "fix_available",
            "files");

    private static final Map<String, Field> BY_KEY = Stream.of(values())
            .flatMap(field -> field.names.stream().map(name -> Map.entry(keyOf(name), field)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private final ImmutableList<String> names;

    Field(String... names) {
        this.names = ImmutableList.copyOf(names);
    }

    static @Nullable Field named(String name) {
        return BY_KEY.get(keyOf(name));
    }

    /** Keeps only the letters and digits, in lower case, so that {@code File Path} and {@code file_path} are equal. */
    static String keyOf(String typed) {
        StringBuilder key = new StringBuilder();
        Normalizer.normalize(typed, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .codePoints()
                .filter(Character::isLetterOrDigit)
                .forEach(key::appendCodePoint);
        return key.toString();
    }

    @Override
    public String toString() {
        return names.get(0);
    }
}
