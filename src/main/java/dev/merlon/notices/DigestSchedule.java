package dev.merlon.notices;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.infra.errors.MerlonException;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
import org.jspecify.annotations.Nullable;

/** When a weekly digest is sent. */
public record DigestSchedule(DayOfWeek day, int hour, String timeZone) {
    private static final int DEFAULT_HOUR = 8;
    private static final int LAST_HOUR = 23;

    /** A schedule as a caller gives it. */
    @Schema(name = "DigestSettings")
    public record Given(
            @Schema(description = "`MONDAY` by default") @Nullable
            DayOfWeek day,

            @Schema(description = "From 0 to 23, and 8 by default") @Nullable
            Long hour,

            @Schema(description = "Such as `Europe/Berlin`, and `UTC` by default") @Nullable
            String timeZone) {}

    public static DigestSchedule of(@Nullable Given settings) {
        Given given = requireNonNullElse(settings, new Given(null, null, null));
        long hour = requireNonNullElse(given.hour(), (long) DEFAULT_HOUR);
        if (hour < 0 || hour > LAST_HOUR) {
            throw MerlonException.badValue("schedule.hour", Long.toString(hour), "must be from 0 to " + LAST_HOUR);
        }
        String wanted = requireNonNullElse(given.timeZone(), "UTC").strip();
        String zone = ZoneId.getAvailableZoneIds().stream()
                .filter(wanted::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> MerlonException.badValue(
                        "schedule.timeZone", wanted, "is not a time zone such as Europe/Berlin"));
        return new DigestSchedule(requireNonNullElse(given.day(), DayOfWeek.MONDAY), (int) hour, zone);
    }

    /** Returns the last time that a digest was due, which may be now. */
    Instant latest(Instant now) {
        return timeOn(latestDate(now));
    }

    Instant next(Instant now) {
        return timeOn(latestDate(now).plusWeeks(1));
    }

    private LocalDate latestDate(Instant now) {
        LocalDate date = LocalDate.ofInstant(now, ZoneId.of(timeZone)).with(TemporalAdjusters.previousOrSame(day));
        return timeOn(date).isAfter(now) ? date.minusWeeks(1) : date;
    }

    private Instant timeOn(LocalDate date) {
        return date.atTime(hour, 0).atZone(ZoneId.of(timeZone)).toInstant();
    }
}
