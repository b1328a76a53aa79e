package dev.merlon.parsers.input;

import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.namespace.QName;

/**
 * The shape of the start of a file, from which parsers recognise their format. For JSON it holds the paths of the first
 * value's fields, three levels deep: {@code runs}, {@code runs[]} (present if that is an array) and
 * {@code runs[].tool}. For XML it holds the root element. Any other text is recognised by its {@link #head}.
 */
public final class FileSignature {
    private static final int MAX_DEPTH = 3;
    private static final int SAMPLED_ELEMENTS = 20;
    private static final int MAX_PATHS = 2_000;
    private static final int MAX_LENGTH = 200;

    /** Text such as {@code [main] INFO} also starts with a bracket. */
    private static final Pattern JSON_START = Pattern.compile(
            "\\{|\\[\\s*+(?:[\\[\\]{\"]|-?[\\d.]++\\s*+(?:[,\\]]|\\z)|null|true|false|\\z)|null\\b|\\z");

    /** Few pages are well-formed XML, so they are not sampled. */
    private static final Pattern HTML = Pattern.compile(
            "(?is)(?:<\\?xml[^>]*+>\\s*+)?(?:<!--.*?-->\\s*+){0,5}+<(?:!doctype\\s++html|html|head|body|meta|div)[\\s>]");

    private final ReportFile file;
    private final boolean isJson;
    private final Predicate<FileSignature> isEnough;
    private final Set<String> paths = new HashSet<>();
    private final Map<String, String> topLevel = new HashMap<>();
    private final Set<String> nonEmptyArrays = new HashSet<>();
    private QName xmlRoot = new QName("");
    private boolean blank;
    private boolean emptyFile;
    private boolean complete;

    private FileSignature(ReportFile file, Predicate<FileSignature> isEnough) {
        this.file = file;
        this.isJson = JSON_START.matcher(file.head()).lookingAt();
        this.isEnough = isEnough;
    }

    /** Samples the file, and stops reading as soon as {@code isEnough} accepts the signature. */
    public static FileSignature of(ReportFile file, Predicate<FileSignature> isEnough) {
        FileSignature signature = new FileSignature(file, isEnough);
        if (signature.isJson) {
            try (JsonCursor cursor = file.json()) {
                signature.sample(cursor);
            }
        } else if (file.isXml() && !signature.isHtml()) {
            try (SafeXmlReader events = file.xml()) {
                signature.xmlRoot = events.root();
            }
        }
        return signature;
    }

    /** Returns the root element. Its name and namespace are empty if the file is not XML. */
    public QName xmlRoot() {
        return xmlRoot;
    }

    /** Returns the first 16 kilobytes of the file, without leading white space. */
    public String head() {
        return file.head();
    }

    /** Whether the file has these bytes, given in hexadecimal, at an offset within its {@link #head}. */
    public boolean hasBytesAt(int offset, String hex) {
        return file.hasBytesAt(offset, HexFormat.of().parseHex(hex));
    }

    public boolean isJson() {
        return isJson;
    }

    public boolean isHtml() {
        return HTML.matcher(head()).lookingAt();
    }

    /** Whether the file is text other than JSON, XML and HTML. */
    public boolean isPlainText() {
        return !isJson && !file.isXml() && head().indexOf('\0') < 0;
    }

    /** Returns the names seen in the objects at a path, such as {@code runs[]}. */
    public List<String> fieldsOf(String path) {
        String prefix = path + ".";
        return paths.stream()
                .filter(field -> field.startsWith(prefix) && !field.endsWith("[]"))
                .map(field -> field.substring(prefix.length()))
                .toList();
    }

    public boolean has(String path) {
        return paths.contains(path);
    }

    public boolean hasAll(String... wanted) {
        return Stream.of(wanted).allMatch(paths::contains);
    }

    public boolean hasAny(String... wanted) {
        return Stream.of(wanted).anyMatch(paths::contains);
    }

    /** Returns the start of a top-level field's text, or empty. */
    public String text(String name) {
        return topLevel.getOrDefault(name, "");
    }

    /** Whether the array at the path is known to have no elements. */
    public boolean isEmpty(String path) {
        return complete && has(path + "[]") && !nonEmptyArrays.contains(path);
    }

    /** Whether the whole first value was read, and it has no top-level fields other than these. */
    public boolean hasOnly(Set<String> topLevelNames) {
        return complete && topLevelNames.containsAll(topLevel.keySet());
    }

    /** Whether the file holds nothing but white space, {@code []} or {@code null}. */
    public boolean isBlank() {
        return blank;
    }

    /** Whether the file holds nothing but white space. */
    public boolean isEmptyFile() {
        return emptyFile;
    }

    private void sample(JsonCursor cursor) {
        if (!cursor.next()) {
            blank = true;
            emptyFile = true;
            return;
        }
        boolean isNull = cursor.isNull();
        complete = !sampleValue(cursor, "", 0);
        blank = (isNull || isEmpty("")) && !cursor.next();
    }

    /** Returns true as soon as enough has been seen. */
    private boolean sampleValue(JsonCursor cursor, String path, int depth) {
        if (cursor.isArray() && add(path + "[]")) {
            return true;
        }
        if (depth < MAX_DEPTH && cursor.enterArray()) {
            for (long index = 0; cursor.next(); index++) {
                if (index == 0 && has(path + "[]")) {
                    nonEmptyArrays.add(path);
                }
                if (index < SAMPLED_ELEMENTS && sampleValue(cursor, path + "[]", depth + 1)) {
                    return true;
                }
            }
        } else if (depth < MAX_DEPTH && cursor.enterObject()) {
            while (cursor.next()) {
                String name = Text.cut(cursor.name(), MAX_LENGTH);
                String fieldPath = depth == 0 ? name : path + "." + name;
                if (depth == 0 && topLevel.size() < MAX_PATHS) {
                    topLevel.put(name, Text.cut(cursor.text(), MAX_LENGTH));
                }
                if (add(fieldPath) || sampleValue(cursor, fieldPath, depth + 1)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean add(String path) {
        // Reserve room for top-level fields and arrays, so that a large map keyed by file name cannot fill the set.
        int room = topLevel.containsKey(path) || path.endsWith("[]") ? 2 * MAX_PATHS : MAX_PATHS;
        return paths.size() < room && paths.add(path) && isEnough.test(this);
    }
}
