package dev.merlon.parsers.migration;

import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.mapping.ReportTimes;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the times in an export. A wrong first-seen date would be stored for good, so it guesses none. */
final class ExportTimes {
    private static final Pattern MILLISECONDS = Pattern.compile("\\d{12,13}");
    private static final Pattern YEAR_FIRST = Pattern.compile(
            "(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)(?:[Tt ]+(\\d\\d?):(\\d\\d)(?::\\d\\d(?:\\.\\d+)?)?)?");

    private ExportTimes() {}

    /** Returns the time in a field, or null if that is empty. A date alone is its start in UTC. */
    static @Nullable Instant read(Json record, String field, String label) {
        String text = record.text(field).strip();
        if (text.isEmpty()) {
            return null;
        }
        Instant time = parse(text);
        if (time == null) {
            throw ReportException.malformed(
                    "the field %s of finding %s is not a date in the form 2024-05-31. If a spreadsheet has rewritten the dates, send the file as it was exported"
                            .formatted(field, label));
        }
        return time.truncatedTo(ChronoUnit.MILLIS);
    }

    static String dayOf(Instant time) {
        return LocalDate.ofInstant(time, ZoneOffset.UTC).toString();
    }

    private static @Nullable Instant parse(String text) {
        if (MILLISECONDS.matcher(text).matches()) {
            return Instant.ofEpochMilli(Long.parseLong(text));
        }
        Instant full = ReportTimes.parseAssumingUtc(text);
        Matcher parts = YEAR_FIRST.matcher(text);
        if (full != null || !parts.matches()) {
            return full;
        }
        try {
            Instant time = LocalDateTime.of(
                            number(parts, 1), number(parts, 2), number(parts, 3), number(parts, 4), number(parts, 5))
                    .toInstant(ZoneOffset.UTC);
            return time.isAfter(Instant.EPOCH) ? time : null;
        } catch (DateTimeException noSuchDay) {
            return null;
        }
    }

    private static int number(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }
}
