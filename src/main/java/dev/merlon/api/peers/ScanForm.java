package dev.merlon.api.peers;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import dev.merlon.catalog.GitNames;
import dev.merlon.domain.Severity;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.web.request.UploadForm;
import dev.merlon.peers.ScanUpload;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads the fields of DefectDojo's two upload routes. */
final class ScanForm {
    private static final Set<String> USED = Set.of(
            "scan_type",
            "product_name",
            "engagement_name",
            "test_title",
            "engagement",
            "test",
            "service",
            "branch_tag",
            "commit_hash",
            "scan_date",
            "minimum_severity",
            "close_old_findings",
            "close_old_findings_product_scope",
            "auto_create_context",
            "verified");

    /** {@link #rejectUnsupported} allows only the values of these that ask for nothing. */
    private static final Set<String> UNSUPPORTED =
            Set.of("active", "push_to_jira", "do_not_reactivate", "endpoint_to_add", "api_scan_configuration");

    /** Labels and ways to arrange DefectDojo's pages, and its answer's read-only fields. None changes what is open. */
    private static final Set<String> WITHOUT_EFFECT = Set.of(
            "product_type_name",
            "engagement_end_date",
            "source_code_management_uri",
            "lead",
            "environment",
            "version",
            "build_id",
            "tags",
            "apply_tags_to_findings",
            "apply_tags_to_endpoints",
            "group_by",
            "create_finding_groups_for_all_findings",
            "deduplication_on_engagement",
            "deduplication_execution_mode",
            "skip_duplicates",
            "test_id",
            "engagement_id",
            "product_id",
            "product_type_id",
            "statistics",
            "deduplication_complete",
            "pro");

    static final Set<String> NAMES = Set.copyOf(Sets.union(USED, Sets.union(UNSUPPORTED, WITHOUT_EFFECT)));

    private static final Map<String, Severity> SEVERITIES = ImmutableMap.of(
            "Info", Severity.INFORMATIONAL,
            "Low", Severity.LOW,
            "Medium", Severity.MEDIUM,
            "High", Severity.HIGH,
            "Critical", Severity.CRITICAL);

    private static final DateTimeFormatter DATE =
            DateTimeFormatter.ofPattern("uuuu-M-d", Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);

    private static final int MAX_LENGTH = 200;

    private ScanForm() {}

    static ScanUpload read(UploadForm form, boolean isReimport) {
        rejectUnsupported(form);
        String scanType = form.text("scan_type", ScanUpload.MAX_SCAN_TYPE_LENGTH);
        if (scanType.isEmpty()) {
            throw MerlonException.missing("scan_type");
        }
        boolean closes = form.flag("close_old_findings", isReimport);
        boolean isProductWide = form.flag("close_old_findings_product_scope", false) && closes;
        return new ScanUpload(
                isReimport ? id(form, "test") : null,
                id(form, "engagement"),
                form.text("product_name", ScanUpload.MAX_PRODUCT_LENGTH),
                form.text("engagement_name", ScanUpload.MAX_ENGAGEMENT_LENGTH),
                scanType,
                form.text("test_title", ScanUpload.MAX_TITLE_LENGTH),
                form.text("service", MAX_LENGTH),
                GitNames.branch("branch_tag", form.text("branch_tag", 2 * MAX_LENGTH)),
                form.isSentBlank("branch_tag"),
                form.text("commit_hash", MAX_LENGTH),
                date(form, "scan_date"),
                minimumSeverity(form),
                closes,
                isReimport ? null : isProductWide,
                form.flag("auto_create_context", false));
    }

    private static void rejectUnsupported(UploadForm form) {
        reject(
                "active",
                !form.flag("active", true),
                "cannot be false. To keep findings out of lists and gates, add an ignore rule to the policy");
        reject(
                "push_to_jira",
                form.flag("push_to_jira", false),
                "cannot be true. Create tickets with Merlon's own Jira integration");
        reject(
                "do_not_reactivate",
                form.flag("do_not_reactivate", false),
                "cannot be true. A fixed finding that is reported again reopens, and an allowlisted one stays allowlisted");
        reject(
                "endpoint_to_add",
                form.has("endpoint_to_add"),
                "is not supported. Merlon takes each address from the report");
        reject(
                "api_scan_configuration",
                form.has("api_scan_configuration"),
                "is not supported. Download the tool's report, and send it as file");
    }

    private static void reject(String name, boolean isAskedFor, String complaint) {
        if (isAskedFor) {
            throw MerlonException.badField(name, complaint);
        }
    }

    private static Severity minimumSeverity(UploadForm form) {
        String name = StringUtils.defaultIfEmpty(form.text("minimum_severity", MAX_LENGTH), "Info");
        return requireNonNull(SEVERITIES.get(Validate.choice("minimum_severity", name, SEVERITIES.keySet())));
    }

    private static @Nullable Integer id(UploadForm form, String name) {
        String text = form.text(name, MAX_LENGTH);
        Integer id = Ints.tryParse(text);
        if (id == null && !text.isEmpty()) {
            throw MerlonException.badValue(name, text, "must be an integer id");
        }
        return id;
    }

    private static @Nullable LocalDate date(UploadForm form, String name) {
        String text = form.text(name, MAX_LENGTH);
        try {
            LocalDate date = text.isEmpty() ? null : LocalDate.parse(text, DATE);
            if (date == null || !date.isBefore(LocalDate.EPOCH)) {
                return date;
            }
        } catch (DateTimeParseException notADate) {
            // Reported below.
        }
        throw MerlonException.badValue(name, text, "must be a date such as 2026-03-31");
    }
}
