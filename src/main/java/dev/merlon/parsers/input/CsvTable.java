package dev.merlon.parsers.input;

import dev.merlon.parsers.ReportException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * A table as a spreadsheet saves it: with any of the usual separators, and perhaps with a title and empty rows above its
 * header. Errors give only a row's number, because its text may be a secret.
 *
 * @param header the names of the columns
 */
public record CsvTable(char separator, List<String> header) {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int MAX_ROW_LENGTH = 1_000_000;

    /** Receives a row's number, as a spreadsheet shows it, and one cell for each column of the header. */
    public interface RowConsumer {
        void accept(long number, List<String> cells);
    }

    /** Looks near the start of the file for a header, with each separator in turn. */
    public static Optional<CsvTable> find(String head, Predicate<List<String>> isHeader) {
        for (char separator : SEPARATORS) {
            try (CSVParser rows = CSVParser.parse(head, format(separator))) {
                for (CSVRecord row : rows) {
                    List<String> cells = cellsOf(row);
                    if (isHeader.test(cells)) {
                        return Optional.of(new CsvTable(separator, cells));
                    }
                }
            } catch (IOException | UncheckedIOException e) {
                // Quoted cells cannot be parsed with the wrong separator, so the next one is tried.
            }
        }
        return Optional.empty();
    }

    /** Streams the rows below the header, apart from empty ones and repeats of the header. */
    public void forEachRow(ReportFile file, RowConsumer action) {
        try (RowLimit text = new RowLimit(file.openReader());
                CSVParser parser = CSVParser.parse(text, format(separator))) {
            Iterator<CSVRecord> rows = parser.iterator();
            List<String> names = withoutEmptyEnds(header);
            int headerStart = header.indexOf(names.get(0));
            int shift = -1;
            boolean isLastRowShort = false;
            boolean hasOtherShortRows = false;
            while (hasNext(rows, parser)) {
                List<String> cells = cellsOf(rows.next());
                text.startRow();
                List<String> filled = withoutEmptyEnds(cells);
                if (filled.equals(names)) {
                    // The head has lost its leading white space, and so any tabs in front of a header in the first row.
                    shift = Math.max(cells.indexOf(names.get(0)) - headerStart, 0);
                } else if (shift >= 0 && !filled.isEmpty()) {
                    hasOtherShortRows |= isLastRowShort;
                    isLastRowShort = cells.size() < shift + headerStart + names.size();
                    action.accept(parser.getRecordNumber(), align(cells, shift, parser.getRecordNumber()));
                }
            }
            if (shift < 0) {
                throw ReportException.malformed("the table's header cannot be read; save the file again as CSV");
            }
            if (isLastRowShort && !hasOtherShortRows && !text.endsWithLineBreak()) {
                throw ReportException.malformed("the table is truncated: its last row has fewer cells than the header");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<String> align(List<String> cells, int shift, long row) {
        if (cells.stream().skip(shift + header.size()).anyMatch(cell -> !cell.isEmpty())) {
            throw ReportException.malformed(
                    "row %d has more cells than the header; put a cell that contains the separator in double quotes"
                            .formatted(row));
        }
        if (cells.stream().anyMatch(cell -> cell.indexOf('\uFFFD') >= 0)) {
            throw ReportException.malformed(
                    "the encoding of row %d is not UTF-8; save the file as \"CSV UTF-8\"".formatted(row));
        }
        return IntStream.range(shift, shift + header.size())
                .mapToObj(column -> column < cells.size() ? cells.get(column) : "")
                .toList();
    }

    private static boolean hasNext(Iterator<CSVRecord> rows, CSVParser parser) {
        try {
            return rows.hasNext();
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CSVException) {
                throw ReportException.malformed(
                        "row %d is truncated or has a stray quote; within a quoted cell, write each quote twice"
                                .formatted(parser.getRecordNumber() + 1));
            }
            throw e;
        }
    }

    private static CSVFormat format(char separator) {
        return CSVFormat.DEFAULT
                .builder()
                .setDelimiter(separator)
                .setIgnoreEmptyLines(false)
                .setIgnoreSurroundingSpaces(true)
                .get();
    }

    private static List<String> cellsOf(CSVRecord row) {
        return row.stream()
                .map(cell ->
                        Text.trimTyped(Text.clean(cell).replace("\r\n", "\n").replace('\r', '\n')))
                .toList();
    }

    private static List<String> withoutEmptyEnds(List<String> cells) {
        int start = 0;
        int end = cells.size();
        while (start < end && cells.get(start).isEmpty()) {
            start++;
        }
        while (start < end && cells.get(end - 1).isEmpty()) {
            end--;
        }
        return cells.subList(start, end);
    }

    /** Limits a row's length, because the CSV parser loads a whole row however long it is. */
    private static final class RowLimit extends FilterReader {
        /** The worst case is a row of empty cells, each of which is an entry in several lists. */
        private static final int BYTES_PER_CHARACTER = 32;

        private long rowLength;
        private char last;

        RowLimit(Reader text) {
            super(text);
        }

        void startRow() {
            rowLength = 0;
        }

        boolean endsWithLineBreak() {
            return last == '\n' || last == '\r';
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            if (count > 0) {
                last = buffer[offset + count - 1];
                rowLength += count;
            }
            if (ParserMemoryBudget.exceeds(BYTES_PER_CHARACTER * rowLength, BYTES_PER_CHARACTER * MAX_ROW_LENGTH)) {
                throw ReportException.tooLarge(
                        "a row has more than %d characters, or a quote that is never closed".formatted(MAX_ROW_LENGTH));
            }
            return count;
        }
    }
}
