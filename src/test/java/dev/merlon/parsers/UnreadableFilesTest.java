package dev.merlon.parsers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class UnreadableFilesTest {
    static Stream<Arguments> files() {
        return Stream.of(
                Arguments.of("%PDF-1.7\n\0", "a PDF: send the scanner's JSON"),
                Arguments.of("PK\3\4\0\0xl/workbook.xml", "a spreadsheet: save the sheet as \"CSV UTF-8\""),
                Arguments.of("PK\3\4\0\0report.json", "a zip archive: unpack it"),
                Arguments.of("\u0089PNG\r\n\0", "a picture"),
                Arguments.of("<!doctype html><html lang=en><br>", "an HTML page"),
                Arguments.of("{\"name\":\"shop\",\"lockfileVersion\":3}", "a lock file: scan it"),
                Arguments.of("flask==3.0.0\njinja2==3.1.2\n", "a lock file or a package manifest"),
                Arguments.of("[main]\tINFO\tprofile include tests: None\n{}", "Bandit's text or log: use -f json"),
                Arguments.of("<BugCollection/>", "SpotBugs' XML: send that tool's SARIF"),
                Arguments.of("{\"message\":\"Bad credentials\"}", "an error message"),
                Arguments.of("out/report.sarif", "a file's name"),
                Arguments.of("Name,Risk,Host\nA,High,x\n", "a table (CSV) that lacks the column title or severity"),
                Arguments.of("{\"findings\":[]}", "an empty list of findings"),
                Arguments.of("{\"scan\":1}", "JSON from a tool that Merlon does not know"),
                Arguments.of("Scan finished.", "plain text"),
                Arguments.of("\177ELF\2\1\1\0", "a binary file"));
    }

    @ParameterizedTest
    @MethodSource("files")
    void theErrorSaysWhatTheFileLooksLike(String file, String description) {
        for (String format : Arrays.asList(null, "sarif")) {
            ReadOptions options = new ReadOptions(format, "acme/shop", "", "", "", null, 200);
            assertThatThrownBy(() -> Recording.read(new ReportReader(), file.getBytes(ISO_8859_1), options))
                    .isInstanceOf(ReportException.class)
                    .hasMessageContaining("it looks like " + description);
        }
    }
}
