package dev.merlon.findings.exceptions;

import static dev.merlon.testing.Client.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.actions.Action;
import dev.merlon.testing.Hit;
import dev.merlon.testing.SampleReports.Flaw;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An approval covers what its requester saw, and nothing that has changed since. */
class ApprovalCoverageTest extends ExceptionFixture {
    private static final Flaw FIRST = Flaw.of("pad", "1.0.0", "CVE-2095-11", "high");
    private static final Flaw SECOND = Flaw.of("pad", "1.0.0", "CVE-2095-12", "low");

    @Test
    void codeThatWasEditedSinceIsNotCovered() {
        String id = scan(HIGH);
        String request = request(Action.allowlist().on(id));
        assertThat(scan(HIGH.reading("run(query + input)"))).isEqualTo(id);

        approve(request);

        assertThat(status(id)).isEqualTo("open");
        assertThat(outcomes(request)).containsExactly("outdated: the flagged code was edited");
        assertThat(Action.history(admin, id)).endsWith("exception-outdated the flagged code was edited");

        approve(request(Action.allowlist().on(id)));
        scan(HIGH.reading("run(query + input)").at(5));
        assertThat(status(id)).isNotEqualTo("open");
    }

    @Test
    void codeThatOnlyMovedIsCovered() {
        String request = request(Action.allowlist().on(scan(HIGH)));
        scan(HIGH.at(40).reading("run( query )  # moved"));

        approve(request);

        assertThat(outcomes(request)).containsExactly("applied");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void otherCodeOnAnotherBranchIsNotCovered(boolean differsBeforeTheRequest) {
        String id = scan(HIGH);
        admin.imports("repository=acme/shop&branch=same", Sarif.of(HIGH));
        admin.imports("repository=acme/shop&branch=feature", Sarif.of(HIGH));
        Runnable edit = () ->
                admin.imports("repository=acme/shop&branch=feature", Sarif.of(HIGH.reading("run(query + input)")));
        if (differsBeforeTheRequest) {
            edit.run();
        }
        String request = request(Action.allowlist().on(id));
        if (!differsBeforeTheRequest) {
            edit.run();
        }

        approve(request);

        assertThat(status(id)).isNotEqualTo("open");
        assertThat(admin.all("/findings?branch=same", "findings")).isEmpty();
        assertThat(texts(admin.all("/findings?branch=feature", "findings"), "id"))
                .containsExactly(id);
    }

    @Test
    void aFindingOfAPullRequestPassesItsGateOnceApproved() {
        scan(LOW);
        String pullRequest = "repository=acme/shop&branch=feature&pullRequest=7&failOn=high";
        String id = admin.imports(pullRequest, Sarif.of(LOW, HIGH))
                .at("/gate/findings/0/id")
                .asString();
        String request = request(Action.allowlist().on(id).with("pullRequest", "7"));
        assertThat(admin.get(request + "/findings").okString("/findings/0/pullRequest"))
                .isEqualTo("7");

        approve(request);

        assertThat(admin.imports(pullRequest, Sarif.of(LOW, HIGH))
                        .at("/gate/passed")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void aFindingThatGotWorseIsNotCovered() {
        String id = scan(HIGH);
        String request = request(Action.allowlist().on(id));
        scan(HIGH.scored("9.8"));

        approve(request);

        assertThat(outcomes(request)).containsExactly("outdated: the severity of the finding rose to CRITICAL");
        assertThat(status(id)).isEqualTo("open");
    }

    @Test
    void advisoriesThatAreNewOrWorseAreNotCovered() {
        String id = scan(FIRST, SECOND);
        String request = request(Action.allowlist().on(id));
        scan(FIRST, Flaw.of("pad", "1.0.0", SECOND.id(), "medium"), Flaw.of("pad", "1.0.0", "CVE-2095-13", "low"));

        approve(request);

        assertThat(outcomes(request)).containsExactly("applied: the severity of CVE-2095-12 rose to MEDIUM");
        assertThat(finding(id)
                        .get("advisories")
                        .valueStream()
                        .filter(each -> each.get("status").asString().equals("open"))
                        .map(each -> each.get("id").asString()))
                .containsExactly("CVE-2095-12", "CVE-2095-13");
    }

    @Test
    void eachAdvisoryIsJudgedByItsOwnSeverity() {
        String id = scan(FIRST, SECOND);

        assertThat(Action.allowlist(SECOND.id()).on(id).apply(developer)).isOne();
        String request = request(Action.allowlist().on(id));

        assertThat(admin.get(request + "/findings")
                        .ok()
                        .at("/findings/0/advisories")
                        .toString())
                .isEqualTo("[\"CVE-2095-11\"]");
        request(Action.allowlist(FIRST.id()).on(id));
    }

    @Test
    void aRequestWhoseTermHasPassedCannotBeApproved() {
        String request = request(Action.allowlist().with("expiresAt", inDays(1)).on(scan(HIGH)));

        Server.shared()
                .clock()
                .ahead(
                        Duration.ofDays(2),
                        () -> security.post(request + "/approve", Map.of()).refused(409, "ended"));
    }

    @Test
    void aDevelopersOwnAllowlistStopsWhereTheFindingRisesToTheThreshold() {
        Hit other = LOW.in("other.py").reading("md5(y)");
        admin.imports(SHOP, Sarif.of(LOW, other));
        String id = admin.ids("path=util.py").get(0);
        String ofSecurity = admin.ids("path=other.py").get(0);
        Action.allowlist().on(id).apply(developer);
        Action.allowlist().on(ofSecurity).apply(security);

        scan(LOW.scored("5"), other);
        admin.imports("repository=acme/shop&branch=next", Sarif.of(LOW.scored("8")));
        assertThat(admin.all("/findings", "findings")).isEmpty();
        assertThat(admin.all("/findings?status=open&branch=next", "findings")).hasSize(1);

        assertThat(admin.imports(SHOP + "&failOn=high", Sarif.of(LOW.scored("8"), other.scored("8")))
                        .at("/gate/blocking")
                        .asInt())
                .isOne();
        assertThat(status(id)).isEqualTo("open");
        assertThat(admin.get("/events?eventType=new-unallowlisted-finding&sort=desc")
                        .okString("/events/0/data/reason"))
                .contains("needs approval");

        approve(request(Action.allowlist().on(id)));
        assertThat(admin.all("/findings", "findings")).isEmpty();
    }

    @Test
    void aDevelopersOwnOverrideStopsWhenTheFindingOrItsAdvisoryRisesToTheThreshold() {
        Flaw flaw = Flaw.of("left-pad", "1.0.0", "CVE-2097-71", "medium");
        List<String> ids = List.of(scan(HIGH.scored("5")), scan(flaw));
        Action lower = Action.named("override")
                .with("severityOverride", "LOW")
                .with("priorityOverride", "LOW")
                .with("findingIds", ids);
        Supplier<List<String>> ratings = () -> ids.stream()
                .map(this::finding)
                .map(found -> found.get("severity").asString() + " "
                        + found.get("priorityLabel").asString())
                .toList();
        assertThat(lower.apply(developer)).isEqualTo(2);
        assertThat(ratings.get()).containsOnly("LOW LOW");

        scan(HIGH.scored("9.5"));
        scan(Flaw.of("left-pad", "1.0.0", "CVE-2097-71", "critical"));
        assertThat(ratings.get()).allMatch(rating -> rating.startsWith("CRITICAL") && !rating.endsWith("LOW"));

        approve(request(lower));
        assertThat(ratings.get()).containsOnly("LOW LOW");
    }
}
