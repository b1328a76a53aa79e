package dev.merlon.pullrequests;

import static dev.merlon.pullrequests.Pulls.HIGH;
import static dev.merlon.pullrequests.Pulls.LOW;
import static dev.merlon.pullrequests.Pulls.commit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.actions.Action;
import dev.merlon.catalog.Platform;
import dev.merlon.integrations.hosts.CommitStatus.State;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.StandIn;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Merlon does with a pull request's status and comment on every source host. */
@ParameterizedClass
@EnumSource(Platform.class)
class CheckContractTest {
    @Parameter
    Platform platform;

    private Pulls pulls;
    private FakePull fake;

    @BeforeEach
    void start() throws IOException {
        pulls = new Pulls(platform);
        fake = pulls.fake;
    }

    @AfterEach
    void stop() {
        pulls.close();
    }

    @Test
    void anAllowlistClearsTheBlockWithoutAScanAndLiftingItBringsItBack() {
        String id = pulls.scan(Sarif.of(HIGH, LOW));
        String url = "http://" + pulls.admin.host() + "/app/findings/" + id;
        String page = "http://" + pulls.admin.host() + "/app/repositories/"
                + pulls.admin.finding(id).get("repositoryId").asString() + "/pull-requests/1";
        assertThat(fake.statuses)
                .containsExactly(new FakePull.Status(commit(1), State.FAILED, "Adds 2 findings, 1 blocking.", page));
        assertThat(pulls.comment())
                .contains("Merlon: blocked", "**HIGH** `src/a.py:7`", "(" + url + ")", "**LOW** `src/c.py:1`");

        pulls.act(Action.allowlist().on(id));
        assertThat(pulls.status().passed()).isTrue();
        assertThat(pulls.comment())
                .contains("Merlon: passed", "1 finding allowlisted")
                .doesNotContain("a.py");

        pulls.act(Action.unallowlist().on(id));
        assertThat(pulls.status()).isEqualTo(fake.statuses.get(0));
        assertThat(pulls.comment()).contains("src/a.py:7");
        assertThat(fake.comments).hasSize(1);
    }

    @Test
    void aNewCommitGetsItsOwnStatusAndTheSameComment() {
        pulls.scan(Sarif.of(HIGH));
        pulls.push(2);
        pulls.scan(Sarif.of());

        assertThat(fake.statuses).extracting(FakePull.Status::commit).containsExactly(commit(1), commit(2));
        assertThat(pulls.status().passed()).isTrue();
        assertThat(pulls.comment()).contains("Adds no unresolved findings.", "`2222222222`");
    }

    @Test
    void aNewCommitIsPendingUntilEveryToolHasScannedIt() {
        Stream.of("first", "second", "third")
                .forEach(tool -> pulls.scan(Sarif.of(LOW).by(tool)));
        pulls.push(2);

        pulls.scan(Sarif.of(LOW).by("first"));
        assertThat(pulls.status().description()).startsWith("Waiting for second, third to scan the latest commit.");
        pulls.scan(Sarif.of(LOW).by("second"));
        assertThat(pulls.status().state()).isEqualTo(State.PENDING);
        assertThat(pulls.comment()).contains("Merlon: waiting", "Waiting for third to");
        assertThat(pulls.check().propertyNames()).doesNotContain("passed", "error");

        pulls.scan(Sarif.of(LOW).by("third"));
        assertThat(pulls.status().passed()).isTrue();
        assertThat(pulls.comment()).contains("Merlon: passed").doesNotContain("Waiting");
    }

    @Test
    void aScanOfTheTrialMergeSetsTheStatusOfTheHead() {
        fake.parentsByCommit.put(commit(9), List.of(commit(8), commit(1)));

        pulls.scanAt(commit(9), "failOn=high", Sarif.of(HIGH).bytes());

        assertThat(pulls.status().commit()).isEqualTo(commit(1));
    }

    @Test
    void aDeletedCommentIsCreatedAgain() {
        pulls.scan(Sarif.of(HIGH));
        fake.comments.get(0).isDeleted = true;

        pulls.scan(Sarif.of(HIGH));

        assertThat(pulls.comment()).contains("src/a.py:7");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLostResponseLeadsToNoSecondComment(boolean namesOwnAccount) {
        fake.namesOwnAccount = namesOwnAccount;
        IntStream.range(0, FakePull.PAGE_SIZE + 5).forEach(number -> fake.addComment("42", "Looks good"));
        fake.afterApplying = (request, response) -> FakePull.createsComment(request) ? StandIn.hangUp() : response;

        String id = pulls.scan(Sarif.of(HIGH));
        pulls.retryAMinuteLater();
        pulls.act(Action.allowlist().on(id));

        assertThat(fake.comments)
                .filteredOn(comment -> comment.author.equals(FakePull.OWN_ACCOUNT))
                .singleElement()
                .matches(comment -> comment.text.contains("Merlon: passed"));
        assertThat(pulls.check().has("error")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCopyOfTheCommentByAnotherAccountIsLeftAlone(boolean namesOwnAccount) {
        fake.namesOwnAccount = namesOwnAccount;
        pulls.scan(Sarif.of(HIGH));
        String original = pulls.comment();
        FakePull.Comment copy = fake.addComment("42", original);
        fake.comments.get(0).isDeleted = true;

        pulls.scan(Sarif.of(HIGH, LOW));

        assertThat(copy.text).isEqualTo(original);
        assertThat(fake.liveComments())
                .extracting(comment -> comment.author)
                .containsExactly("42", FakePull.OWN_ACCOUNT);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSecretIsLocatedOnlyInAPrivateRepositoryAndNeverShown(boolean isPublic) {
        fake.host.isPublic = isPublic;
        String value = "fake-comment-secret-0001";

        String id = pulls.scan("", SampleReports.gitleaks(SampleReports.leak("shop-key", value, "deploy.env", 1)));

        String published = pulls.comment() + pulls.status();
        assertThat(published).contains(id).doesNotContain(value);
        assertThat(Stream.of("deploy.env", "shop-key")).allMatch(text -> published.contains(text) != isPublic);
    }

    @Test
    void aHostThatAsksForAPauseIsTriedAgainAfterIt() {
        AtomicInteger calls = new AtomicInteger();
        fake.host.override = request -> calls.getAndIncrement() == 0 ? fake.host.throttled() : null;

        pulls.scan(Sarif.of(HIGH));

        Pulls.await(() -> assertThat(pulls.comment()).contains("blocked"));
        assertThat(fake.statuses).hasSize(1);
    }
}
