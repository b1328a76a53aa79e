package dev.merlon.parsers.input;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import dev.merlon.redaction.Encodings;
import dev.merlon.redaction.Excerpts;
import java.util.regex.Matcher;
import org.apache.commons.codec.digest.DigestUtils;

/** Cleans and shortens untrusted text so that it can be stored. */
public final class Text {
    private static final int HASH_DIGITS = 16;

    private Text() {}

    /** Removes NUL characters and replaces lone surrogates, because PostgreSQL rejects both. */
    public static String clean(String text) {
        for (int at = 0; at < text.length(); at++) {
            char character = text.charAt(at);
            if (character == 0 || Character.isSurrogate(character)) {
                StringBuilder cleaned = new StringBuilder(text.length());
                text.codePoints()
                        .filter(point -> point != 0)
                        .map(point -> Character.getType(point) == Character.SURROGATE ? 0xFFFD : point)
                        .forEach(cleaned::appendCodePoint);
                return cleaned.toString();
            }
        }
        return text;
    }

    /** Shortens the text to {@code limit} characters, ending it with an ellipsis if anything was removed. */
    public static String cut(String text, int limit) {
        return Excerpts.truncate(text, limit);
    }

    /** Shortens a long name and ends it with a hash of the whole name, so that different names stay different. */
    public static String cutWithHash(String name, int limit) {
        if (name.length() <= limit) {
            return name;
        }
        return cut(name, limit - HASH_DIGITS) + DigestUtils.sha256Hex(name).substring(0, HASH_DIGITS);
    }

    /** Decodes a URL's percent escapes and plus signs. Text with a broken escape is returned as it is. */
    public static String urlDecoded(String text) {
        return clean(Encodings.urlDecoded(text));
    }

    /** Trims text that a person typed or pasted. Unlike {@link String#strip}, it also removes no-break spaces. */
    public static String trimTyped(String text) {
        return CharMatcher.whitespace().trimFrom(text);
    }

    /** Returns the first text that is not blank, or empty. */
    public static String firstNonBlank(String... texts) {
        for (String text : texts) {
            if (!text.isBlank()) {
                return text;
            }
        }
        return "";
    }

    /** Returns a named group of a match, or empty if the group took no part in it. */
    public static String group(Matcher match, String name) {
        return requireNonNullElse(match.group(name), "");
    }
}
