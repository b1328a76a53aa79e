package dev.merlon.parsers;

import static dev.merlon.parsers.Recording.DETECT;
import static dev.merlon.parsers.Recording.at;
import static dev.merlon.parsers.Recording.details;
import static dev.merlon.parsers.Recording.json;
import static dev.merlon.parsers.Recording.read;
import static dev.merlon.parsers.Recording.sarif;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merlon.domain.FindingIdentity;
import dev.merlon.domain.Kind;
import dev.merlon.domain.migration.PeerExport;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.vex.VexStatement;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.exc.StreamReadException;

class ReportReaderTest {
    private static final String ONE_RESULT = sarif("", "{'ruleId':'r','message':{'text':'café'}}");

    @ParameterizedTest
    @CsvSource({"UTF-8,0", "UTF-8,1", "UTF-8,2", "UTF-16LE,0", "UTF-16LE,1", "UTF-16BE,0", "UTF-16BE,1"})
    void encodingAndByteOrderMarkChangeNothing(Charset charset, int marks) {
        byte[] bytes = ("\uFEFF".repeat(marks) + json(ONE_RESULT)).getBytes(charset);

        assertThat(read(new ReportReader(), bytes, DETECT).only())
                .isEqualTo(read(ONE_RESULT).only());
    }

    @Test
    void strayBytesDoNotLoseTheReport() {
        Recording recording = read(new ReportReader(), json(ONE_RESULT).getBytes(ISO_8859_1), DETECT);

        assertThat(details(recording.only()).message()).isEqualTo("caf\uFFFD");
    }

    @Test
    void textThatPostgresRejectsIsRepaired() {
        Observation observation = read(sarif(
                        "", "{'ruleId':'r\\u0000\0','message':{'text':'\\ud800 😀'}," + at("a%00.py", "") + "}"))
                .only();

        assertThat(observation.identity().withCode(null))
                .isEqualTo(new FindingIdentity("r", "a.py", null, null, "\uFFFD 😀", true));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "[]",
                "null",
                "{}",
                "42",
                "<report/>",
                "{'results':[]}",
                "{'runs':[{'id':1}]}",
                "{'errors':[],'generated_at':'today','metrics':{},'results':[]}",
                "{'errors':[],'results':[{'test_id':'B101','filename':'a.py'}]}",
                "{'results':[{'source':{},'modules':[]}]}",
                "{'results':{'failed_checks':[{'check_id':'CKV_1'}]}}"
            })
    void unknownLayoutIsNeverReadAsClean(String report) {
        for (String format : Arrays.asList(null, "sarif", "semgrep")) {
            assertThatThrownBy(() -> read(report, named(format)))
                    .isInstanceOf(ReportException.class)
                    .hasMessageContaining(format == null ? "not recognised" : "not in format " + format);
        }
    }

    @Test
    void namedFormatMustBeTheReportsOwn() {
        assertThat(read(ONE_RESULT, named("SARIF")).format).isEqualTo("sarif");
        assertThatThrownBy(() -> read(ONE_RESULT, named("semgrep"))).hasMessageContaining("looks like sarif");
        assertThatThrownBy(() -> read(ONE_RESULT, named("serif")))
                .hasMessageStartingWith("format \"serif\" is not one of ")
                .hasMessageContaining("sarif, semgrep");
    }

    @Test
    void kindThatTheFormatCannotGiveIsRejected() {
        assertThatThrownBy(() -> read(ONE_RESULT, new ReadOptions(null, "", "", "", "", Kind.CLOUD, 200)))
                .hasMessageContaining("cannot be read as kind cloud");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'version':'2.1.0','runs':[{'tool':{'driver':{'name':'t'}},'results':[{'ruleId':'r'}]}]}",
                "{'results':[{'check_id':'r','path':'a','extra':{}}],'errors':[]}"
            })
    void reportThatStopsEarlyOrGoesOnIsRejectedWithItsPosition(String report) {
        for (int length = 1; length < report.length(); length++) {
            String start = report.substring(0, length);
            assertThatThrownBy(() -> read(start)).hasMessageContainingAll("truncated", "line 1, column");
        }
        assertThatThrownBy(() -> read(report + "\n" + report)).hasMessageContainingAll("goes on", "line 2");
        assertThatThrownBy(() -> read(report + "FAKESECRET"))
                .hasMessageContaining("line 1")
                .hasMessageNotContaining("FAKE")
                .hasNoCause();
    }

    @Test
    void deepNestingIsRejected() {
        assertThatThrownBy(() -> read(sarif("", "[".repeat(5_000) + "]".repeat(5_000))))
                .hasMessageContaining("nested more than 200 levels");
    }

    @Test
    void entryThatWouldFillTheHeapIsTooLarge() {
        String wide = "{'x':[" + "0,".repeat(300_000) + "0]}";
        for (String report : List.of(
                sarif("", "{'ruleId':'" + "x".repeat(9_000_000) + "'}"),
                sarif("", "[" + wide + "," + wide + "]"),
                sarif(String.join(",", Collections.nCopies(6, wide)), ""))) {
            assertThatThrownBy(() -> read(report))
                    .isInstanceOfSatisfying(
                            ReportException.class,
                            error -> assertThat(error.isTooLarge()).isTrue());
        }
    }

    @Test
    void longTextIsCutWithoutMergingFindings() {
        String start = "x".repeat(20_000);
        String result = "{'ruleId':'%1$s','message':{'text':'%1$s'}," + at("%1$s", "%1$s") + "}";
        List<Observation> both =
                read(sarif("", result.formatted(start + "a") + "," + result.formatted(start + "b"))).observations;

        assertThat(both.get(0).ruleId()).hasSize(1_000).isNotEqualTo(both.get(1).ruleId());
        assertThat(both.get(0).location().path())
                .hasSize(1_000)
                .isNotEqualTo(both.get(1).location().path());
        assertThat(both.get(0).identity().content())
                .isNotEqualTo(both.get(1).identity().content());
        assertThat(details(both.get(0)).message()).hasSize(4_000);
        assertThat(details(both.get(0)).title()).hasSize(500);
    }

    @Test
    void errorsOfTheSinkAndTheDiskAreNotBlamedOnTheReport(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("report"), json(ONE_RESULT));
        RuntimeException error = new StreamReadException("the sink's own");
        ReportSink failing = new ReportSink() {
            @Override
            public void addExport(PeerExport export) {}

            @Override
            public Results startScan(Scan scan) {
                throw error;
            }

            @Override
            public void warn(String warning) {}

            @Override
            public void addStatements(List<VexStatement> statements) {}

            @Override
            public List<VexStatement> findStatementsWithoutFinding() {
                return List.of();
            }
        };

        assertThatThrownBy(() -> new ReportReader().read(file, DETECT, failing)).isSameAs(error);
        assertThatThrownBy(() -> new ReportReader().read(folder.resolve("missing"), DETECT, failing))
                .isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void formatOfJsonLinesIsDetectedByItsFirstLineAndNamedWhenBlank() {
        ReportReader reports = new ReportReader(List.of(new Notes()));

        assertThat(read(reports, json("{'note':'a'}\n{'note':'b'}\n").getBytes(UTF_8), DETECT).warnings)
                .containsExactly("a", "b");
        assertThat(read(reports, new byte[0], named("notes")).format).isEqualTo("notes");
        assertThatThrownBy(() -> read(reports, new byte[0], DETECT)).hasMessageContaining("empty");
    }

    private static ReadOptions named(String format) {
        return new ReadOptions(format, "", "", "", "", null, 200);
    }

    private static final class Notes extends ReportParser {
        Notes() {
            super("notes", Set.of(), CleanOutput.EMPTY_FILE);
        }

        @Override
        public boolean recognises(FileSignature signature) {
            return signature.head().startsWith("{") && signature.has("note");
        }

        @Override
        public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
            file.forEachRecord(cursor -> sink.warn(cursor.value().text("note")));
        }
    }
}
