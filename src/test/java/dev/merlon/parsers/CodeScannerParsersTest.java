package dev.merlon.parsers;

import static dev.merlon.parsers.Recording.details;
import static dev.merlon.parsers.Recording.example;
import static dev.merlon.parsers.Recording.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.domain.Location;
import dev.merlon.domain.Severity;
import dev.merlon.domain.scan.Observation;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Bandit's and gosec's JSON, and SonarQube's exports. */
class CodeScannerParsersTest {
    private static final String BANDIT = "{'errors':[%s],'metrics':{'_totals':{}%s},'results':[]}";
    private static final String GOSEC = "{'Golang errors':{%s},'Issues':[],'Stats':{'files':%d,'nosec':%d}}";
    private static final String PAGE = "{'paging':{'pageIndex':1,'total':%d},'%s':[%s]}";
    private static final String ISSUE = "{'key':'%s','rule':'java:S1','project':'p','component':'p:A.java'%s}";

    @Test
    void banditShowsTheFlaggedLineAndStillMatchesTheLineThatItsSarifQuotes() {
        List<Observation> found = example("bandit.json").observations;

        assertThat(found.get(0).location()).isEqualTo(new Location("shop/backup.py", 12, 12, 0));
        assertThat(found.get(0).severity()).isEqualTo(Severity.HIGH);
        assertThat(details(found.get(0)).cwe()).isEqualTo(78);
        assertThat(found.get(0).identity().formerContent()).isEqualTo("subprocess.run(command,");
        assertThat(found.get(1).details() + " " + found.get(1).evidence()).doesNotContain("not-a-real-password");
    }

    @Test
    void banditCoversOnlyTheFilesThatItScannedWithoutANewNosec() {
        Observation earlier = example("bandit.json").observations.get(0);
        String both = ",'./shop/backup.py':{'nosec':%d},'./b.py':{}";

        assertThat(read(BANDIT.formatted("", both.formatted(0))).covers(earlier))
                .isTrue();
        assertThat(read(BANDIT.formatted("", both.formatted(1))).covers(earlier))
                .isFalse();
        assertThat(read(BANDIT.formatted("", ",'./b.py':{}")).covers(earlier)).isFalse();
        Recording withError = read(BANDIT.formatted("{'filename':'./shop/backup.py'}", both.formatted(0)));
        assertThat(withError.covers(earlier)).isFalse();
        assertThat(withError.failure()).isNull();
        assertThat(read(BANDIT.formatted("", "")).failure()).isEqualTo("it scanned no files");
    }

    @Test
    void gosecGivesTheLinesOfItsRangeAndItsSuppressions() {
        List<Observation> found = example("gosec.json").observations;

        assertThat(found.get(0).location()).isEqualTo(new Location("store/orders.go", 21, 22, 15));
        assertThat(found.get(0).identity().content()).startsWith("rows,err").endsWith("+id)");
        assertThat(found).extracting(Observation::suppression).containsExactly(null, "The program is ending");
    }

    @Test
    void gosecDoesNotCoverAPackageThatDoesNotCompileNorANewNosec() {
        Observation earlier = example("gosec.json").observations.get(0);

        assertThat(read(GOSEC.formatted("'/src/shop/api/a.go':[]", 3, 0)).covers(earlier))
                .isTrue();
        assertThat(read(GOSEC.formatted("'/src/shop/store/a.go':[]", 3, 0)).covers(earlier))
                .isFalse();
        assertThat(read(GOSEC.formatted("", 3, 1)).covers(earlier)).isFalse();
        assertThat(read(GOSEC.formatted("'':[]", 3, 0)).failure()).isEqualTo("it could not load a package");
        assertThat(read(GOSEC.formatted("", 0, 0)).failure()).isEqualTo("it scanned no files");
    }

    @Test
    void sonarQubeGivesPathsWithoutTheProjectAndItsOwnScaleOfSeverities() {
        List<Observation> found = example("sonarqube.json").observations;

        assertThat(found.get(0).location()).isEqualTo(new Location("src/Orders.java", 42, 42, 9));
        assertThat(details(found.get(0)).title()).isEqualTo("SQL injection");
        assertThat(found).extracting(Observation::severity).containsExactly(Severity.CRITICAL, Severity.HIGH);
        assertThat(found).extracting(Observation::suppression).containsExactly(null, "Accepted in SonarQube");
    }

    @Test
    void sonarQubeCoversIssuesOnlyWithAllOfTheirPages() {
        Observation earlier = example("sonarqube.json").observations.get(0);
        String first = PAGE.formatted(2, "issues", ISSUE.formatted("a", ",'impacts':[{'severity':'LOW'}]"));
        String second = PAGE.formatted(2, "issues", ISSUE.formatted("b", ",'status':'CLOSED'"));

        assertThat(read(first + second).covers(earlier)).isTrue();
        assertThat(read("[" + first + "," + second + "]").only().severity()).isEqualTo(Severity.LOW);
        assertThat(read(first + first).covers(earlier)).isFalse();
        assertThat(read(second).warnings).singleElement().asString().contains("1 of SonarQube's 2 issues");
        assertThat(read("[" + ISSUE.formatted("a", "") + "]").covers(earlier)).isFalse();
        assertThat(read(PAGE.formatted(0, "hotspots", "")).covers(earlier)).isFalse();
    }
}
