package dev.merlon.parsers.web;

import static java.util.stream.Collectors.joining;

import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.TextLimits;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A request or response as a scanner dumps it. For protocols other than HTTP, all of it is the body. */
public record RawHttpMessage(String head, String body) {
    private static final int MAX_HEADERS = 50;
    private static final int MAX_HEAD = 64_000;
    private static final Pattern START_LINE = Pattern.compile(
            "\\s*+(?:HTTP/\\d|(?<method>[A-Z-]{3,20}) [^\\n]*?(?<version>HTTP/\\d(?:\\.\\d)?)\\s*?(?:\\n|$))");
    private static final Pattern BLANK_LINE = Pattern.compile("\\r?\\n\\r?\\n");

    public static RawHttpMessage of(String head, String body) {
        return new RawHttpMessage(
                Text.cut(head, MAX_HEAD).strip().lines().map(String::strip).collect(joining("\n")), body.strip());
    }

    static RawHttpMessage ofDump(String dump) {
        if (!START_LINE.matcher(Text.cut(dump, MAX_HEAD)).lookingAt()) {
            return of("", dump);
        }
        String[] parts = BLANK_LINE.split(dump.stripLeading(), 2);
        return of(parts[0], parts.length > 1 ? parts[1] : "");
    }

    String method() {
        return ofRequestLine("method");
    }

    String version() {
        return ofRequestLine("version");
    }

    /** Returns the headers. The values of a repeated header are joined with commas. */
    Map<String, String> headers() {
        Map<String, String> headers = new TreeMap<>();
        head.lines()
                .skip(START_LINE.matcher(head).lookingAt() ? 1 : 0)
                .filter(line -> line.indexOf(':') > 0)
                .limit(MAX_HEADERS)
                .map(line -> line.split(":", 2))
                .forEach(header -> headers.merge(
                        Text.cut(header[0].strip(), TextLimits.LABEL),
                        Text.cut(header[1].strip(), TextLimits.NAME),
                        (first, second) -> Text.cut(first + ", " + second, TextLimits.NAME)));
        return headers;
    }

    RawHttpMessage map(UnaryOperator<String> change) {
        return new RawHttpMessage(change.apply(head), change.apply(body));
    }

    String dump() {
        return (head + "\n\n" + body).strip();
    }

    private String ofRequestLine(String part) {
        Matcher line = START_LINE.matcher(head);
        return line.lookingAt() ? Text.group(line, part) : "";
    }
}
