package dev.merlon.parsers.generic;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.merlon.domain.Kind;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.CsvTable;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.Severities;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.redaction.Redactor;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Parses the generic format, as JSON or CSV, of which DefectDojo's "Generic Findings Import" is a dialect. It takes two
 * passes, because the tool's name and the order of day and month may come after the first finding.
 */
public final class GenericParser extends ReportParser {
    static final String ID = "generic";
    static final Set<Kind> KINDS = Set.of(Kind.CODE, Kind.DEPENDENCY, Kind.PENTEST, Kind.BUG_HUNT);

    private static final String FINDINGS = "findings";
    private static final Set<String> HEADER_FIELDS = Set.of("tool", "type", "version", "error");
    private static final Set<String> TOP_LEVEL_FIELDS = Sets.union(
            HEADER_FIELDS, Set.of(FINDINGS, "name", "title", "description", "dynamic_tool", "static_tool", "soc"));
    private static final Set<String> TOTAL_LABELS = Set.of("total", "totals", "grandtotal", "sum");

    /** Columns that people add to a sheet, and which do not suggest that a tool wrote it. */
    private static final Set<String> BOOKKEEPING = Set.of(
            "",
            "no",
            "owner",
            "assignee",
            "team",
            "reporter",
            "note",
            "notes",
            "comment",
            "comments",
            "ticket",
            "due",
            "duedate",
            "category",
            "likelihood",
            "evidence",
            "retest",
            "bounty");

    private static final int KNOWN_FOR_EACH_FOREIGN = 4;

    public GenericParser() {
        super(ID, KINDS, CleanOutput.REPORT);
    }

    /** Many tools list titles and severities, so most of a file's names must be this format's. */
    @Override
    public boolean recognises(FileSignature signature) {
        if (signature.isPlainText()) {
            return findTable(signature.head())
                    .filter(table -> areMostlyKnown(table.header()))
                    .isPresent();
        }
        if (!signature.hasOnly(TOP_LEVEL_FIELDS)) {
            return false;
        }
        List<String> names = signature.fieldsOf(FINDINGS + "[]");
        return signature.isEmpty(FINDINGS)
                ? signature.hasAny("tool", "type")
                : hasRequiredFields(names) && areMostlyKnown(names);
    }

    @Override
    public boolean triesIfNamed(FileSignature signature) {
        return signature.has(FINDINGS + "[]")
                || (signature.isPlainText() && findTable(signature.head()).isPresent());
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        if (file.head().startsWith("{")) {
            parseJson(file, options, sink);
        } else {
            parseTable(file, findTable(file.head()).orElseThrow(), options, sink);
        }
    }

    private static void parseJson(ReportFile file, ReadOptions options, ReportSink sink) {
        TypedDates dates = new TypedDates(false);
        Set<String> unknown = new TreeSet<>();
        Json header = forEachFinding(file, unknown, dates::learnFrom);
        warnOfUnknown(unknown, sink);
        GenericScans scans = new GenericScans(header, options, sink);
        forEachFinding(file, unknown, row -> scans.add(new GenericFinding(row, dates)));
        scans.finish();
    }

    private static void parseTable(ReportFile file, CsvTable table, ReadOptions options, ReportSink sink) {
        boolean isDefectDojos = table.separator() == ',' && table.header().contains("CweId");
        TypedDates dates = new TypedDates(isDefectDojos);
        forEachRow(file, table, dates::learnFrom);
        warnOfUnknown(table.header().stream().filter(GenericParser::isUnknown).toList(), sink);
        GenericScans scans = new GenericScans(Json.ABSENT, options, sink);
        forEachRow(file, table, row -> scans.add(new GenericFinding(row, dates)));
        scans.finish();
    }

    /** Collects the names of some unknown fields, and returns the top-level fields. */
    private static Json forEachFinding(ReportFile file, Set<String> unknown, Consumer<Row> action) {
        AtomicInteger number = new AtomicInteger();
        return file.fields((name, cursor) -> {
            if (name.equals(FINDINGS)) {
                cursor.forEachResult(() -> {
                    Row row = new Row("finding " + number.incrementAndGet());
                    Json known = cursor.fields(field -> isUsed(field, unknown));
                    known.fields().forEach((field, value) -> row.add(requireNonNull(Field.named(field)), value));
                    action.accept(row);
                });
            }
            return HEADER_FIELDS.contains(name);
        });
    }

    private static boolean isUsed(String name, Set<String> unknown) {
        Field field = Field.named(name);
        if (field == null && unknown.size() < TextLimits.ENTRIES) {
            unknown.add(Text.clean(name));
        }
        return field != null && field != Field.UNUSED;
    }

    private static void forEachRow(ReportFile file, CsvTable table, Consumer<Row> action) {
        List<Optional<Field>> columns = table.header().stream()
                .map(name -> Optional.ofNullable(Field.named(name)))
                .toList();
        table.forEachRow(file, (number, cells) -> {
            Row row = new Row("row " + number);
            for (int column = 0; column < cells.size(); column++) {
                Json cell = Json.scalar(cells.get(column));
                columns.get(column).ifPresent(field -> row.add(field, cell));
            }
            String label = Field.keyOf(Text.firstNonBlank(cells.toArray(String[]::new)));
            boolean isTotal = TOTAL_LABELS.contains(label)
                    && Severities.ofLevel(row.keyword(Field.SEVERITY)).isEmpty();
            if (!isTotal) {
                action.accept(row);
            }
        });
    }

    private static void warnOfUnknown(Collection<String> names, ReportSink sink) {
        if (!names.isEmpty()) {
            sink.warn("These fields are not part of the generic format, and were ignored: "
                    + Redactor.TEXT.mask(String.join(", ", names), TextLimits.TITLE));
        }
    }

    private static Optional<CsvTable> findTable(String head) {
        return CsvTable.find(head, GenericParser::hasRequiredFields);
    }

    private static boolean hasRequiredFields(List<String> names) {
        return Stream.of(Field.TITLE, Field.SEVERITY)
                .allMatch(required -> names.stream().anyMatch(name -> Field.named(name) == required));
    }

    private static boolean areMostlyKnown(List<String> names) {
        long known = names.stream().filter(name -> Field.named(name) != null).count();
        long foreign = names.stream()
                .filter(name -> isUnknown(name) && !BOOKKEEPING.contains(Field.keyOf(name)))
                .count();
        return foreign <= Math.max(1, known / KNOWN_FOR_EACH_FOREIGN);
    }

    private static boolean isUnknown(String name) {
        return !name.isEmpty() && Field.named(name) == null;
    }
}
