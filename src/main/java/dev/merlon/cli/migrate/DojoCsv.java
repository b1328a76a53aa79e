package dev.merlon.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.merlon.cli.support.CliException;
import dev.merlon.cli.support.JsonValue;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads DefectDojo's CSV export, also as a spreadsheet saves it. It splits the rows itself, because a CSV library and
 * what that needs would double the size of the client.
 */
final class DojoCsv {
    private static final List<String> REQUIRED = List.of("id", "title", "false_p", "product", "found_by");
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int MAX_LINES_ABOVE_HEADER = 20;

    private final BufferedReader text;
    private final String name;
    private int line;

    private DojoCsv(BufferedReader text, String name) {
        this.text = text;
        this.name = name;
    }

    /** Hands on each row as an object with a field for each column. Returns false if the file has no such header. */
    static boolean read(Path file, String name, ItemHandler handler) throws IOException {
        try (BufferedReader text = Files.newBufferedReader(file, UTF_8)) {
            return new DojoCsv(text, name).readRows(handler);
        } catch (CharacterCodingException notUtf8) {
            throw new CliException(
                    name + " is not UTF-8 text; give the file as it was exported, or save it as CSV UTF-8");
        }
    }

    private boolean readRows(ItemHandler handler) throws IOException {
        for (String first = nextLine(); first != null && line <= MAX_LINES_ABOVE_HEADER; first = nextLine()) {
            for (char separator : SEPARATORS) {
                List<String> columns = Stream.of(first.split(Pattern.quote(Character.toString(separator)), -1))
                        .map(DojoCsv::toFieldName)
                        .toList();
                if (columns.containsAll(REQUIRED)) {
                    readRows(columns, separator, handler);
                    return true;
                }
            }
        }
        return false;
    }

    private void readRows(List<String> columns, char separator, ItemHandler handler) throws IOException {
        for (String start = nextLine(); start != null; start = nextLine()) {
            List<String> cells = readCells(start, separator);
            if (cells.stream().allMatch(String::isBlank)) {
                continue;
            }
            boolean hasExtraCells = cells.stream().skip(columns.size()).anyMatch(cell -> !cell.isBlank());
            if (hasExtraCells || REQUIRED.stream().anyMatch(column -> columns.lastIndexOf(column) >= cells.size())) {
                throw new CliException("line " + line + " of " + name + " has " + cells.size()
                        + " cells, and its header has " + columns.size() + "; is the file cut short?");
            }
            // Some names occur twice. The first is an attribute of no use, and the export appends the value.
            Map<String, String> row = new LinkedHashMap<>();
            for (int index = 0; index < Math.min(columns.size(), cells.size()); index++) {
                row.put(columns.get(index), cells.get(index).strip());
            }
            handler.accept(new JsonValue(row));
        }
    }

    /** Splits one row as RFC 4180 has it. A quoted cell may go on in the next lines. */
    private List<String> readCells(String start, char separator) throws IOException {
        List<String> cells = new ArrayList<>();
        StringBuilder cell = new StringBuilder();
        boolean isQuoted = false;
        for (String rest = start; rest != null; rest = nextLine()) {
            for (int at = 0; at < rest.length(); at++) {
                char character = rest.charAt(at);
                if (isQuoted && rest.startsWith("\"\"", at)) {
                    cell.append(rest.charAt(at++));
                } else if (character == '"' && (isQuoted || cell.toString().isBlank())) {
                    isQuoted = !isQuoted;
                } else if (character == separator && !isQuoted) {
                    cells.add(cell.toString());
                    cell.setLength(0);
                } else {
                    cell.append(character);
                }
            }
            if (!isQuoted) {
                cells.add(cell.toString());
                return cells;
            }
            cell.append('\n');
        }
        throw new CliException(name + " ends inside a quoted cell; is the file cut short?");
    }

    private @Nullable String nextLine() throws IOException {
        line++;
        return text.readLine();
    }

    /** Also drops quotes and a byte order mark. */
    private static String toFieldName(String heading) {
        return heading.toLowerCase(Locale.ROOT)
                .replaceAll("[^\\w ]", "")
                .strip()
                .replace(' ', '_');
    }
}
