package dev.merlon.parsers.mapping;

import dev.merlon.domain.code.CodeText;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The lines that a tool quotes around a result, each after its number, as in {@code 12: exec(command)}. */
public final class QuotedLines {
    private static final Pattern NUMBERED = Pattern.compile("(?m)^(\\d{1,9}):?(?: (.*+))?$");

    private final SortedMap<Integer, String> lines = new TreeMap<>();

    public QuotedLines(String code) {
        NUMBERED.matcher(code)
                .results()
                .limit(TextLimits.SNIPPET)
                .forEach(line -> lines.put(Integer.parseInt(line.group(1)), Objects.toString(line.group(2), "")));
    }

    /** Returns at least {@code minimum} of the lines, and as many more as it takes to finish their statement. */
    public static String firstStatement(List<String> lines, int minimum, String path) {
        int count = Math.min(lines.size(), minimum);
        while (count < lines.size() && new CodeText(String.join("\n", lines.subList(0, count)), path).isUnfinished()) {
            count++;
        }
        return String.join("\n", lines.subList(0, count));
    }

    public boolean isEmpty() {
        return lines.isEmpty();
    }

    /** Returns those of the lines from the first to the last that are quoted. */
    public String between(int first, int last) {
        return String.join(
                "\n",
                lines.subMap(first, Math.max(first, Math.min(last, Integer.MAX_VALUE - 1) + 1))
                        .values());
    }

    /** Returns the statement that starts on the line, or empty if that line is all of it. */
    public String wrappedStatementAt(int line, String path) {
        List<String> rest = lines.tailMap(line).values().stream()
                .limit(CodeText.MAX_STATEMENT_LINES)
                .toList();
        String statement = lines.containsKey(line) ? firstStatement(rest, 1, path) : "";
        return statement.contains("\n") ? statement : "";
    }
}
