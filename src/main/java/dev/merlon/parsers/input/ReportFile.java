package dev.merlon.parsers.input;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A report on disk. Each method reads from the start, so a parser can make as many passes as it needs. */
public final class ReportFile {
    private static final int HEAD_BYTES = 16 * 1024;
    private static final int BUFFER_BYTES = 64 * 1024;
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final Pattern DECLARATION =
            Pattern.compile("\\s*+<\\?xml[^>]*?encoding\\s*+=\\s*+[\"']([A-Za-z][\\w.-]*+)");

    private final Path path;
    private final int maxNesting;
    private final Charset charset;
    private final int bomBytes;
    private final String head;
    private final byte[] first;

    public ReportFile(Path path, int maxNesting) {
        this.path = path;
        this.maxNesting = maxNesting;
        try (InputStream bytes = Files.newInputStream(path)) {
            first = bytes.readNBytes(HEAD_BYTES);
            Charset unicode = charsetOf(first);
            charset = unicode.equals(UTF_8) ? declaredCharset(path, new String(first, UTF_8)) : unicode;
            String text = new String(first, charset);
            int marks = 0;
            // A tool that converts the encoding may add a second byte order mark before the first.
            while (text.startsWith(BYTE_ORDER_MARK, marks)) {
                marks++;
            }
            bomBytes = marks * BYTE_ORDER_MARK.getBytes(unicode).length;
            head = text.substring(marks).stripLeading();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every format starts with an ASCII character, so a zero byte reveals UTF-16 even without a byte order mark. */
    private static Charset charsetOf(byte[] first) {
        if (first.length < 2) {
            return UTF_8;
        }
        int one = Byte.toUnsignedInt(first[0]);
        int two = Byte.toUnsignedInt(first[1]);
        if ((one == 0xFE && two == 0xFF) || one == 0) {
            return UTF_16BE;
        }
        return (one == 0xFF && two == 0xFE) || two == 0 ? UTF_16LE : UTF_8;
    }

    /** Uses XML's declared encoding only if the file is not valid UTF-8. Converters do not update the declaration. */
    private static Charset declaredCharset(Path path, String start) throws IOException {
        Matcher declaration = DECLARATION.matcher(start);
        if (!declaration.lookingAt() || !Charset.isSupported(declaration.group(1))) {
            return UTF_8;
        }
        Charset declared = Charset.forName(declaration.group(1));
        if (declared.equals(UTF_8) || !new String("<?xml".getBytes(UTF_8), declared).equals("<?xml")) {
            return UTF_8;
        }
        try (Reader strict = Files.newBufferedReader(path, UTF_8)) {
            strict.transferTo(Writer.nullWriter());
            return UTF_8;
        } catch (CharacterCodingException e) {
            return declared;
        }
    }

    /** Opens the file as text without its byte order mark. Invalid bytes read as U+FFFD. */
    public Reader openReader() {
        try {
            InputStream bytes = Files.newInputStream(path);
            try {
                bytes.skipNBytes(bomBytes);
            } catch (IOException e) {
                bytes.close();
                throw e;
            }
            return new InputStreamReader(new BufferedInputStream(bytes, BUFFER_BYTES), charset);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Opens a cursor before the file's first value. The caller must close it. */
    public JsonCursor json() {
        return new JsonCursor(openReader(), JsonCursor.Input.REPORT, maxNesting);
    }

    /** Opens a cursor before the root of a file that may be JSON or XML. The caller must close it. */
    public ReportCursor cursor(XmlLayout layout) {
        return isXml() ? new XmlCursor(xml(), layout) : json();
    }

    /** Reads a file that is one JSON object, stopping at each of its fields. */
    public void forEachField(BiConsumer<String, JsonCursor> action) {
        fields((name, cursor) -> {
            action.accept(name, cursor);
            return false;
        });
    }

    /** Reads a file that is one JSON object, and returns the wanted fields. See {@link ReportCursor#fields}. */
    public Json fields(BiPredicate<String, JsonCursor> isWanted) {
        try (JsonCursor cursor = json()) {
            cursor.enterRoot();
            Json fields = cursor.remainingFields(name -> isWanted.test(name, cursor));
            cursor.expectEnd();
            return fields;
        }
    }

    /** Reads a file that is a JSON array or JSON lines, stopping at each record. */
    public void forEachRecord(Consumer<JsonCursor> action) {
        try (JsonCursor cursor = json()) {
            while (cursor.next()) {
                cursor.forEach(() -> action.accept(cursor));
            }
        }
    }

    boolean isXml() {
        return head.startsWith("<");
    }

    SafeXmlReader xml() {
        return new SafeXmlReader(openReader(), maxNesting);
    }

    boolean hasBytesAt(int offset, byte[] wanted) {
        int end = offset + wanted.length;
        return end <= first.length && Arrays.equals(first, offset, end, wanted, 0, wanted.length);
    }

    /** Returns the start of the file, without leading white space. */
    public String head() {
        return head;
    }
}
