package dev.merlon.console.overview;

import dev.merlon.console.Option;
import dev.merlon.findings.metrics.DateRange;
import dev.merlon.infra.errors.MerlonException;
import java.time.LocalDate;
import java.time.Period;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The days that the overview is about, and the steps in which its charts show them. No period goes past today.
 *
 * @param key its value in the URL, such as {@code 3m} or {@code 2026-03}
 */
public record OverviewPeriod(String key, String label, DateRange range, Period step) {
    private static final String DEFAULT = "3m";
    private static final int LISTED_MONTHS = 12;
    private static final Pattern MONTH = Pattern.compile("2\\d{3}-(0[1-9]|1[0-2])");

    static OverviewPeriod of(String key, LocalDate today) {
        if (MONTH.matcher(key).matches() && !YearMonth.parse(key).isAfter(YearMonth.from(today))) {
            return ofMonth(YearMonth.parse(key), today);
        }
        return recent(today)
                .filter(period -> period.key.equals(key.isEmpty() ? DEFAULT : key))
                .findFirst()
                .orElseThrow(() -> MerlonException.badValue(
                        "period",
                        key,
                        "is not 30d, 3m, 6m, 12m, or a month that has begun, such as " + YearMonth.from(today)));
    }

    /** The periods to choose from, which include this one. */
    List<Option> options(LocalDate today) {
        Stream<OverviewPeriod> months = Stream.iterate(YearMonth.from(today), month -> month.minusMonths(1))
                .limit(LISTED_MONTHS + 1)
                .map(month -> ofMonth(month, today));
        return Stream.concat(Stream.concat(recent(today), months), Stream.of(this))
                .map(period -> new Option(period.key, period.label))
                .distinct()
                .toList();
    }

    List<DateRange> steps() {
        return range.first()
                .datesUntil(range.last().plusDays(1), step)
                .map(first -> new DateRange(first, earlierOf(first.plus(step).minusDays(1), range.last())))
                .toList();
    }

    public String stepName() {
        return step.getMonths() > 0 ? "month" : step.getDays() > 1 ? "week" : "day";
    }

    public String dates() {
        return describe(range);
    }

    String axisLabel(LocalDate date) {
        return format(date, step.getMonths() > 0 ? "MMM" : "d MMM");
    }

    /** For example, "28 Feb to 6 Mar 2026". */
    static String describe(DateRange days) {
        String last = format(days.last(), "d MMM uuuu");
        return days.first().equals(days.last())
                ? last
                : format(days.first(), days.first().getYear() == days.last().getYear() ? "d MMM" : "d MMM uuuu")
                        + " to " + last;
    }

    static String describe(LocalDate day) {
        return describe(new DateRange(day, day));
    }

    private static Stream<OverviewPeriod> recent(LocalDate today) {
        LocalDate tomorrow = today.plusDays(1);
        return Stream.of(
                new OverviewPeriod(
                        "30d", "Last 30 days", new DateRange(tomorrow.minusDays(30), today), Period.ofDays(1)),
                new OverviewPeriod(
                        "3m", "Last 3 months", new DateRange(tomorrow.minusWeeks(13), today), Period.ofWeeks(1)),
                new OverviewPeriod(
                        "6m", "Last 6 months", new DateRange(tomorrow.minusWeeks(26), today), Period.ofWeeks(1)),
                new OverviewPeriod(
                        "12m",
                        "Last 12 months",
                        new DateRange(today.withDayOfMonth(1).minusMonths(11), today),
                        Period.ofMonths(1)));
    }

    private static OverviewPeriod ofMonth(YearMonth month, LocalDate today) {
        DateRange days = new DateRange(month.atDay(1), earlierOf(month.atEndOfMonth(), today));
        return new OverviewPeriod(month.toString(), format(days.first(), "MMMM uuuu"), days, Period.ofDays(1));
    }

    private static LocalDate earlierOf(LocalDate one, LocalDate other) {
        return one.isBefore(other) ? one : other;
    }

    private static String format(LocalDate date, String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).format(date);
    }
}
