package dev.merlon.console;

import dev.merlon.domain.Kind;
import dev.merlon.infra.errors.MerlonException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Writes numbers, times and constants for people. Dates are in UTC, as filters and due dates are. */
public final class Display {
    private static final DateTimeFormatter DATE = formatter("d MMM uuuu");
    private static final DateTimeFormatter TIME = formatter("d MMM uuuu, HH:mm 'UTC'");
    private static final Pattern ROUTE_TO_CALL = Pattern.compile("; (GET|POST|PUT|PATCH) /admin/[^;\"]*$");
    private static final Pattern WEB_URL = Pattern.compile("(?i)https?://[^\\s\\p{C}]+");

    private Display() {}

    public static String number(long value) {
        return String.format(Locale.ENGLISH, "%,d", value);
    }

    /** For example, "1 finding" and "1,200 findings". */
    public static String count(long value, String noun) {
        return number(value) + " " + (value == 1 ? noun : noun.replaceFirst("(?<![aeiou])y$", "ie") + "s");
    }

    public static String date(Instant time) {
        return DATE.format(time);
    }

    public static String time(Instant time) {
        return TIME.format(time);
    }

    /** The value of an input of the type {@code date}. */
    public static String dateValue(@Nullable Instant time) {
        return time == null ? "" : time.atOffset(ZoneOffset.UTC).toLocalDate().toString();
    }

    /** For example, "3 hours ago" and "in 12 days". A time that is further away is given as its date. */
    public static String relative(Instant time, Instant now) {
        Duration distance = Duration.between(time, now).abs();
        if (distance.toMinutes() == 0) {
            return "just now";
        }
        if (distance.toDays() > 60) {
            return date(time);
        }
        String amount = distance.toHours() == 0
                ? count(distance.toMinutes(), "minute")
                : distance.toDays() == 0
                        ? count(distance.toHours(), "hour")
                        : count(distance.plusHours(12).toDays(), "day");
        return time.isBefore(now) ? amount + " ago" : "in " + amount;
    }

    /** Turns a constant such as {@code FALSE_POSITIVE} into "False positive". */
    public static String label(Enum<?> constant) {
        return constant == Kind.CONTAINER
                ? "Image"
                : StringUtils.capitalize(
                        constant.name().toLowerCase(Locale.ROOT).replace('_', ' '));
    }

    /** Services word their errors for the API: in lower case, without a full stop, and at times with a route to call. */
    public static String sentence(MerlonException error) {
        return sentence(ROUTE_TO_CALL.matcher(error.getMessage()).replaceFirst(""));
    }

    /** Gives a service's message a capital and a full stop. */
    public static String sentence(String message) {
        return StringUtils.capitalize(message) + (message.endsWith(".") ? "" : ".");
    }

    /** Joins the parts that have text, as in "acme/shop · main". */
    public static String joined(@Nullable String... parts) {
        return Stream.of(parts).filter(StringUtils::isNotBlank).collect(Collectors.joining(" \u00B7 "));
    }

    /** Whether text from a scanner or a user may become a link. */
    public static boolean isWebUrl(@Nullable String text) {
        return text != null && WEB_URL.matcher(text).matches();
    }

    private static DateTimeFormatter formatter(String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).withZone(ZoneOffset.UTC);
    }
}
