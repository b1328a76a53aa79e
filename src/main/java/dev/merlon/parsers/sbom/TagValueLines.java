package dev.merlon.parsers.sbom;

import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.TextLimits;
import java.io.IOException;
import java.io.LineNumberReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Streams lines of the form {@code Tag: value}. A value between {@code <text>} and {@code </text>} may span lines. */
final class TagValueLines {
    private static final String TEXT_START = "<text>";
    private static final String TEXT_END = "</text>";
    private static final Pattern FIELD = Pattern.compile("(?s)(\\w++)\\s*+:(.*+)");

    private final Reader text;
    private int lineNumber;
    private boolean hasTextEnd;

    private TagValueLines(Reader text) {
        this.text = text;
    }

    /** Passes each tag and the start of its value to the action. */
    static void forEach(ReportFile file, BiConsumer<String, String> action) {
        // This reader turns every kind of line end into a line feed.
        try (Reader text = new LineNumberReader(file.openReader())) {
            new TagValueLines(text).readFields(action);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void readFields(BiConsumer<String, String> action) throws IOException {
        for (String line = nextLine(); line != null; line = nextLine()) {
            Matcher field = FIELD.matcher(line);
            if (field.matches()) {
                String value = field.group(2).strip();
                action.accept(field.group(1), Text.clean(value.startsWith(TEXT_START) ? readText(value) : value));
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                throw malformed("the SPDX document has a line that is neither a comment nor a tag with a value");
            }
        }
    }

    private String readText(String firstLine) throws IOException {
        StringBuilder value = new StringBuilder(firstLine.substring(TEXT_START.length()));
        while (!hasTextEnd) {
            String line = nextLine();
            if (line == null) {
                throw malformed("the SPDX document is truncated: a <text> is never closed");
            }
            if (value.length() < TextLimits.MESSAGE) {
                value.append('\n').append(line);
            }
        }
        return StringUtils.substringBefore(value.toString(), TEXT_END).strip();
    }

    /** Returns the start of the next line, or null at the end. A whole line might not fit in memory. */
    private @Nullable String nextLine() throws IOException {
        int character = text.read();
        if (character < 0) {
            return null;
        }
        lineNumber++;
        hasTextEnd = false;
        StringBuilder line = new StringBuilder();
        for (int matched = 0; character >= 0 && character != '\n'; character = text.read()) {
            if (line.length() < TextLimits.MESSAGE) {
                line.append((char) character);
            }
            if (!hasTextEnd) {
                matched = character == TEXT_END.charAt(matched) ? matched + 1 : character == '<' ? 1 : 0;
                hasTextEnd = matched == TEXT_END.length();
            }
        }
        return line.toString().strip();
    }

    private ReportException malformed(String cause) {
        return ReportException.malformed("%s (at line %d)".formatted(cause, lineNumber));
    }
}
