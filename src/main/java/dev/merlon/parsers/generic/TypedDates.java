package dev.merlon.parsers.generic;

import dev.merlon.parsers.input.Text;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the dates of one file, as people and spreadsheets write them. Whether {@code 03/04/2026} is in March or in April
 * follows from the file's other dates, so {@link #learnFrom} must see every row first.
 */
final class TypedDates {
    private static final String TIME = "(?:[T,\\s].*+)?";
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)" + TIME);
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/.]) ?(\\d\\d?)\\2 ?(\\d{4}|\\d\\d)" + TIME);
    private static final Pattern NAMED_MONTH = Pattern.compile("""
            (?: [a-z]++ ,\\s )?
            (?: (?<day>\\d\\d?) (?:st|nd|rd|th|\\.)? [-\\s] (?<month>[a-z]{3}) [a-z]*+ \\.?
              | (?<monthFirst>[a-z]{3}) [a-z]*+ \\.? [-\\s] (?<dayLast>\\d\\d?) (?:st|nd|rd|th)? )
            ,? [-\\s] (?<year>\\d{4}|\\d\\d)
            """ + TIME, Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);

    /** A spreadsheet stores a date as a number of days, and saves that number if the cell has lost its format. */
    private static final Pattern SERIAL = Pattern.compile("([3-6]\\d{4})(?:[.,]\\d++)?");

    private static final LocalDate SERIAL_ZERO = LocalDate.of(1899, 12, 30);
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");

    private final boolean isMonthFirstByDefinition;
    private boolean hasDayFirst;
    private boolean hasMonthFirst;

    /** The argument is true for DefectDojo's layout, which defines its dates as month, day and year. */
    TypedDates(boolean isMonthFirstByDefinition) {
        this.isMonthFirstByDefinition = isMonthFirstByDefinition;
    }

    void learnFrom(Row row) {
        Matcher date = YEAR_LAST.matcher(row.plain(Field.DATE));
        if (date.matches()) {
            hasDayFirst |= Integer.parseInt(date.group(1)) > MONTHS.size();
            hasMonthFirst |= Integer.parseInt(date.group(3)) > MONTHS.size();
        }
    }

    /** Returns the row's date as {@code 2026-03-04}, or empty if it has none. */
    String dateOf(Row row) {
        try {
            return row.has(Field.DATE) ? parse(row).toString() : "";
        } catch (DateTimeException e) {
            throw row.invalid(Field.DATE, "a date such as 2026-03-31");
        }
    }

    private LocalDate parse(Row row) {
        String text = row.plain(Field.DATE);
        Matcher date = YEAR_FIRST.matcher(text);
        if (date.matches()) {
            return date(date.group(1), Integer.parseInt(date.group(2)), Integer.parseInt(date.group(3)));
        }
        if (date.usePattern(YEAR_LAST).matches()) {
            int first = Integer.parseInt(date.group(1));
            int second = Integer.parseInt(date.group(3));
            return isDayFirst(first, second, date.group(2), row)
                    ? date(date.group(4), second, first)
                    : date(date.group(4), first, second);
        }
        if (date.usePattern(NAMED_MONTH).matches()) {
            String month = Text.group(date, "month") + Text.group(date, "monthFirst");
            int day = Integer.parseInt(Text.group(date, "day") + Text.group(date, "dayLast"));
            return date(date.group("year"), MONTHS.indexOf(month.toLowerCase(Locale.ROOT)) + 1, day);
        }
        return date.usePattern(SERIAL).matches()
                ? SERIAL_ZERO.plusDays(Integer.parseInt(date.group(1)))
                : LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE);
    }

    private boolean isDayFirst(int first, int second, String separator, Row row) {
        if (first == second || Math.max(first, second) > MONTHS.size()) {
            return first > second;
        }
        if (hasDayFirst != hasMonthFirst) {
            return hasDayFirst;
        }
        if (!hasDayFirst && (separator.equals(".") || isMonthFirstByDefinition)) {
            return separator.equals(".");
        }
        throw row.invalid(Field.DATE, "written like 2026-03-04, because its order of day and month is ambiguous");
    }

    private static LocalDate date(String year, int month, int day) {
        return LocalDate.of(Integer.parseInt(year.length() == 2 ? "20" + year : year), month, day);
    }
}
