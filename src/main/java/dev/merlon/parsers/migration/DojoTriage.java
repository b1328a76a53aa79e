package dev.merlon.parsers.migration;

import dev.merlon.domain.migration.PeerDecision;
import dev.merlon.parsers.input.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads what people and imports have done to one of DefectDojo's findings.
 *
 * @param isLeak whether the finding is a leaked secret
 */
record DojoTriage(DojoFinding finding, boolean isLeak, ExportCollector export) {
    /** The notes that DefectDojo adds when an import lacks a finding. */
    private static final Pattern CLOSED_BY_IMPORT =
            Pattern.compile("(?i)Mitigated by [^\\n]{1,200} re-upload|has been automatically closed");

    /** Returns null if the finding is not fixed. DefectDojo also marks a false positive as mitigated. */
    @Nullable
    Instant fixedAt() {
        if (!isClosed() || isLeak) {
            return null;
        }
        return Stream.of("mitigated", "last_status_update", "date", "created")
                .map(finding::time)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(Instant.EPOCH);
    }

    @Nullable
    PeerDecision decision() {
        if (finding.is("false_p")) {
            return new PeerDecision(PeerDecision.Type.FALSE_POSITIVE, "Marked as a false positive in DefectDojo");
        }
        if (finding.is("out_of_scope")) {
            return new PeerDecision(PeerDecision.Type.OTHER, "Marked as out of scope in DefectDojo");
        }
        if (isClosed()) {
            return isLeak ? closedLeak() : null;
        }
        if (finding.is("risk_accepted")) {
            return acceptedRisk();
        }
        return finding.json().is("active", "false") || finding.json().is("active", "0")
                ? new PeerDecision(PeerDecision.Type.INACTIVE, "Marked as inactive in DefectDojo")
                : null;
    }

    List<String> comments() {
        String id = finding.id();
        if (finding.json().has("jira_creation") || finding.is("has_jira_issue")) {
            omit("The link to a Jira issue");
        }
        if (!finding.json().get("files").elements().isEmpty()) {
            omit("Attached files");
        }
        if (finding.isCsvRow()) {
            String notes = finding.text("notes");
            return notes.isEmpty() ? List.of() : List.of(export.comment("", null, notes, id));
        }
        List<Json> notes = finding.json().list("notes");
        if (notes.stream().anyMatch(note -> note.is("private", "true"))) {
            omit("Private notes, which everyone who sees the finding could read in Merlon");
        }
        return notes.stream()
                .filter(note ->
                        !note.is("private", "true") && !note.text("entry").isBlank())
                .sorted(Comparator.comparingInt(note -> note.intOrZero("id")))
                .map(note -> export.comment(
                        note.get("author").text("username"),
                        ExportTimes.read(note, "date", id),
                        note.text("entry"),
                        id))
                .toList();
    }

    private boolean isClosed() {
        return finding.is("is_mitigated") && !finding.is("false_p") && !finding.is("out_of_scope");
    }

    /** Only a person resolves a leak. That a later scan lacked it does not show that the secret was revoked. */
    private @Nullable PeerDecision closedLeak() {
        boolean isClosedByImport = finding.json().list("notes").stream()
                .anyMatch(note ->
                        CLOSED_BY_IMPORT.matcher(note.textOrOwn("entry")).find());
        if (!isClosedByImport) {
            return new PeerDecision(PeerDecision.Type.FIXED, "Closed in DefectDojo");
        }
        if (finding.is("risk_accepted")) {
            return acceptedRisk();
        }
        omit(
                "The closing of a leaked secret by a scan. It is open in Merlon until someone confirms that it was revoked");
        return null;
    }

    private PeerDecision acceptedRisk() {
        Json acceptance = finding.json().list("accepted_risks").stream()
                .max(Comparator.comparing(this::endOf, Comparator.nullsLast(Comparator.naturalOrder())))
                .orElse(Json.ABSENT);
        if (!acceptance.isObject()) {
            omit("The expiry of an accepted risk, if it has one. DefectDojo shows it only in its API, to a user who"
                    + " may edit the finding");
        }
        String acceptedBy = acceptance.text("accepted_by").strip();
        String reason = Stream.of(
                        "Risk accepted in DefectDojo" + (acceptedBy.isEmpty() ? "" : " by " + acceptedBy),
                        acceptance.text("name").strip(),
                        acceptance.text("decision_details").strip())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(": "));
        return new PeerDecision(
                PeerDecision.Type.RISK_ACCEPTED, export.limited(reason, finding.id()), null, endOf(acceptance));
    }

    /** An acceptance that does not reactivate its findings stays in force after it expires. */
    private @Nullable Instant endOf(Json acceptance) {
        return acceptance.is("reactivate_expired", "false")
                ? null
                : ExportTimes.read(acceptance, "expiration_date", finding.id());
    }

    private void omit(String cause) {
        export.omissions().add(cause, finding.id());
    }
}
