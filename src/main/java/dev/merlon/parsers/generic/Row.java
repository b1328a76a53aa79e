package dev.merlon.parsers.generic;

import dev.merlon.domain.Location;
import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.CodeResult;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * One finding's values, from a row of a table or a JSON object. People write these files, and can correct them, so a
 * value that cannot be read rejects the file. An error names the row and the field, and never quotes the value.
 */
final class Row {
    private static final Set<String> NO_VALUE = Set.of("", "-", "–", "—", "n/a", "#n/a", "na", "null", "nan");

    /** A spreadsheet writes its booleans in its user's language. */
    private static final Set<String> TRUE =
            Set.of("true", "t", "yes", "y", "x", "1", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar");

    private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "0", "falsch", "faux", "falso", "onwaar");

    /** A spreadsheet may group the digits, as in {@code 1,204}, or add decimals, as in {@code 12.0}. */
    private static final String LINE = "(\\d{1,3}(?:[,.'\\h]\\d{3}){1,2}|\\d{1,9})(?:[.,]00?)?";

    private static final Pattern LINES = Pattern.compile(LINE + "(?:\\h*+[-–]\\h*+" + LINE + ")?");
    private static final Pattern DECIMAL = Pattern.compile("(\\d{0,3}[.,]?\\d{1,30}(?:[eE]-\\d{1,2})?)\\h?(%)?");
    private static final Pattern LIST_SEPARATOR = Pattern.compile("[,;\\n]");

    private final String place;
    private final Map<Field, List<Json>> values = new EnumMap<>(Field.class);

    /** Creates an empty row. Errors call it by its place, such as {@code row 3}. */
    Row(String place) {
        this.place = place;
    }

    /** Adds a value, or each value of a list. A field has several names, so it may be given more than once. */
    void add(Field field, Json value) {
        for (Json element : value.list()) {
            if (element.isObject() || !NO_VALUE.contains(textOf(element).toLowerCase(Locale.ROOT))) {
                values.computeIfAbsent(field, absent -> new ArrayList<>()).add(element);
            }
        }
    }

    boolean has(Field field) {
        return values.containsKey(field);
    }

    int countFields() {
        return values.size();
    }

    List<Json> all(Field field) {
        return values.getOrDefault(field, List.of());
    }

    /** Returns the field's first value, or empty. */
    String text(Field field) {
        return has(field) ? textOf(all(field).get(0)) : "";
    }

    /** Returns all of the field's values, one on each line. */
    String paragraphs(Field field) {
        return all(field).stream().map(Row::textOf).distinct().collect(Collectors.joining("\n"));
    }

    /** Returns the entries of a JSON list, or of a text that separates them by commas, semicolons or lines. */
    List<String> list(Field field) {
        return LIST_SEPARATOR
                .splitAsStream(paragraphs(field))
                .map(Text::trimTyped)
                .filter(entry -> !entry.isEmpty())
                .distinct()
                .toList();
    }

    /** Returns the value for comparison with keywords. See {@link Field#keyOf}. */
    String keyword(Field field) {
        return Field.keyOf(text(field));
    }

    boolean flag(Field field, boolean ifMissing) {
        String word = keyword(field);
        if (has(field) && !TRUE.contains(word) && !FALSE.contains(word)) {
            throw invalid(field, "true or false");
        }
        return has(field) ? TRUE.contains(word) : ifMissing;
    }

    /** Returns a number as Java writes it, or empty. It may have a decimal comma, or be a percentage. */
    String decimal(Field field) {
        Matcher number = DECIMAL.matcher(plain(field));
        if (!number.matches()) {
            return "";
        }
        BigDecimal value = new BigDecimal(number.group(1).replace(',', '.'));
        return (number.group(2) == null ? value : value.movePointLeft(2))
                .stripTrailingZeros()
                .toPlainString();
    }

    /** Returns the location of a line or a range of lines. A word such as {@code unknown} stands for no line. */
    Location locationIn(String path) {
        String text = plain(Field.LINE);
        Matcher lines = LINES.matcher(text);
        if (lines.matches()) {
            return CodeResult.location(path, digitsOf(lines.group(1)), digitsOf(lines.group(2)), 0);
        }
        if (text.equals("-1") || StringUtils.getDigits(text).isEmpty()) {
            return CodeResult.location(path, 0, 0, 0);
        }
        throw invalid(Field.LINE, "a number, or a range such as 10-14");
    }

    /** Returns the value with full-width and other such forms of letters and digits replaced by the usual ones. */
    String plain(Field field) {
        return Normalizer.normalize(text(field), Normalizer.Form.NFKC);
    }

    ReportException invalid(Field field, String expected) {
        return ReportException.malformed("the %s in %s must be %s".formatted(field, place, expected));
    }

    ReportException missing(Field field) {
        return ReportException.malformed("%s has no %s".formatted(place, field));
    }

    private static int digitsOf(@Nullable String number) {
        return number == null ? 0 : Integer.parseInt(StringUtils.getDigits(number));
    }

    /** Composes accents, because systems differ in that and a title is part of a finding's identity. */
    private static String textOf(Json value) {
        return Normalizer.normalize(Text.trimTyped(value.text()), Normalizer.Form.NFC);
    }
}
