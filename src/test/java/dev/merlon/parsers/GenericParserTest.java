package dev.merlon.parsers;

import static dev.merlon.parsers.Recording.DETECT;
import static dev.merlon.parsers.Recording.read;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merlon.domain.Kind;
import dev.merlon.domain.Location;
import dev.merlon.domain.Severity;
import dev.merlon.domain.WebDetails;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.scan.Scan;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GenericParserTest {
    private static final String CLEAN = """
            title,severity,date,file,line,cvssScore,status
            "Weak, short key",High,2026-03-04,a.py,1204,7.5,open
            Old hash,Low,2026-03-31,b.py,7,3,false positive
            """;

    @ParameterizedTest
    @ValueSource(strings = {"""
                \uFEFFsep=;\r
                TITLE;Severity;Date;File Path;Line;CVSS Score;Status\r
                Weak, short key;HIGH;04.03.2026;a.py;1.204;7,5;Open\r
                ;;;;;;\r
                Old hash;low;31.03.2026;b.py;7;3,0;False-Positive\r
                """, """
                [Confidential] Spring pentest,,

                ,title,severity,date,file,line,cvssScore,status,
                ,"Weak, short key",High,3/4/26,a.py,"1,204",7.50,,
                ,Old hash ,Low,3/31/26,b.py,7.0,3,false positive,
                ,Total,,,,1211,10.5,,\
                """, """
                \ttitle\tseverity\tdate\tfile\tline\tcvssScore\tstatus
                \tWeak, short key\tP2\t04/03/2026 10:00\ta.py\t1204\t7.5\tN/A
                \tOld\u00a0hash\tLow\t31/03/2026\tb.py\t7\t3\tfalse positive
                """, """
                status, title, severity, date, file, line, cvssScore
                open, "Weak, short key", High, "March 4, 2026", a.py, 1204, 7.5
                false positive, Old hash, Low, 46112, b.py, 7, 3
                """})
    void aSheetGivesTheSameFindingsHoweverItWasSaved(String sheet) {
        Recording recording = read(sheet);

        assertThat(recording.observations).isEqualTo(read(CLEAN).observations);
        assertThat(recording.warnings).isEmpty();
        Observation first = recording.observations.get(0);
        assertThat(first.location()).isEqualTo(new Location("a.py", 1204, 1204, 0));
        assertThat(first.evidence().facts()).containsEntry("date", "2026-03-04").containsEntry("cvssScore", "7.5");
        assertThat(recording.observations.get(1).suppression()).contains("false positive");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            A,High,03/04/2026,1,   | the date in row 3 must be written like 2026-03-04, because its order
            A,High,2026-02-30,1,   | the date in row 3 must be a date
            A,Hihg,,1,             | the severity in row 3 must be critical
            A,1,,1,                | the severity in row 3 must be critical
            A,High,,1 or 2,        | the line in row 3 must be a number
            A,High,,1,pending      | the status in row 3 must be open
            ,High,,1,              | row 3 has no title
            Web application,,,,    | row 3 has no severity
            A, B,High,,1,open      | row 3 has more cells than the header
            A,High,,1,"open        | row 3 is truncated or has a stray quote
            A,High                 | the table is truncated
            """)
    void aValueThatCannotBeReadIsNamedWithItsRow(String row, String message) {
        assertThatThrownBy(() -> read("title,severity,date,line,status\n\n" + row))
                .isInstanceOf(ReportException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void aSheetInAnotherEncodingIsRejected() {
        byte[] sheet = "title,severity\nClé faible,High\n".getBytes(ISO_8859_1);

        assertThatThrownBy(() -> read(new ReportReader(), sheet, DETECT)).hasMessageContainingAll("row 2", "UTF-8");
    }

    @Test
    void aRowThatNeverEndsIsTooLarge() {
        assertThatThrownBy(() -> read("title,severity\nA,\"" + "x".repeat(1_100_000)))
                .isInstanceOfSatisfying(
                        ReportException.class,
                        error -> assertThat(error.isTooLarge()).isTrue());
    }

    @Test
    void defectDojosTableHasTheMonthFirstAndFlagsForItsStatus() {
        Recording recording = read("""
                Date,Title,CweId,Url,Severity,Description,Active,Verified,FalsePositive,IsMitigated
                03/04/2026,Open redirect,601,https://shop.example/go?to=x,Medium,Text,TRUE,TRUE,FALSE,FALSE
                03/04/2026,Banner,0,shop.example,Info,Text,FALSE,TRUE,FALSE,FALSE
                03/04/2026,Gone,0,shop.example,Low,Text,FALSE,TRUE,FALSE,TRUE
                """);

        assertThat(recording.observations)
                .extracting(Observation::kind, Observation::severity, found -> found.suppression() != null)
                .containsExactly(
                        Tuple.tuple(Kind.PENTEST, Severity.MEDIUM, false),
                        Tuple.tuple(Kind.PENTEST, Severity.INFORMATIONAL, true));
        assertThat(recording.observations.get(0).evidence().facts()).containsEntry("date", "2026-03-04");
        assertThat(recording.passed).hasSize(1);
        assertThat(recording.warnings).isEmpty();
    }

    @Test
    void defectDojosJsonGivesAFindingOfTheKindThatFits() {
        Recording recording = read("""
                {'findings':[
                  {'title':'A','severity':'High','file_path':'./a.c','line':'N/A','cwe':120,'endpoints':['x.example']},
                  {'title':'B','severity':'Low','endpoints':[{'protocol':'https','host':'a.example','path':'p'},'b.example']},
                  {'title':'C','severity':'Critical','cve':'cve-2099-1000','component_name':'lib','component_version':'1.0'}
                ],'type':'Our Tool','name':'Nightly'}""");

        assertThat(recording.observations)
                .extracting(Observation::kind)
                .containsExactly(Kind.CODE, Kind.PENTEST, Kind.PENTEST, Kind.DEPENDENCY);
        assertThat(recording.results).isEqualTo(3);
        assertThat(recording.observations.get(0).location().path()).isEqualTo("a.c");
        assertThat(((WebDetails) recording.observations.get(1).details()).url()).isEqualTo("https://a.example/p");
        assertThat(recording.observations.get(3).advisories().get(0).ids()).containsExactly("CVE-2099-1000");
        assertThat(recording.scans).extracting(Scan::tool).containsOnly("our tool");
    }

    @Test
    void anotherToolsListIsReadOnlyIfTheSenderNamesTheFormat() {
        String table = "Title,Severity,QID,NetBIOS,Protocol\nA,High,1,x,tcp\n";

        assertThatThrownBy(() -> read(table)).hasMessageContaining("format=generic");
        assertThat(read("Title,Severity,Owner,Notes,Sprint\nA,High,x,y,z\n").format)
                .isEqualTo("generic");
        Recording recording = read(table, new ReadOptions("generic", "acme/shop", "", "", "", null, 200));
        assertThat(recording.only().severity()).isEqualTo(Severity.HIGH);
        assertThat(recording.warnings).singleElement().asString().endsWith("QID, NetBIOS, Protocol");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'file':'a.py'", "'url':'https://shop.example/'"})
    void pastedCredentialsAreMasked(String place) {
        String text = "It sends\\nAuthorization: Bearer fake0123456789abcdefFAKE";
        Observation observation =
                read("{'findings':[{'title':'T','severity':'low','description':'%1$s','steps':'%1$s',%2$s}]}"
                                .formatted(text, place))
                        .only();

        assertThat(observation.details() + " " + observation.evidence()).doesNotContain("0123456789abcdef");
    }
}
