package dev.merlon.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.merlon.testing.Client;
import dev.merlon.testing.Counts;
import dev.merlon.testing.Hit;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import dev.merlon.testing.StrictNode;
import dev.merlon.testing.TestResponse;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Writes to one repository run one at a time, and writes to other repositories do not wait for them. */
class ConcurrentWritesTest {
    private static final String SHOP = "repository=acme/shop";
    private static final List<Hit> HITS = Hit.distinct(3);

    private final Client tenant = Server.newTenant();

    @Test
    void aDecisionMadeDuringAnImportIsKeptAndOtherRepositoriesCarryOn() throws Exception {
        String repository =
                tenant.imports(SHOP, Sarif.of(HITS)).get("repositoryId").asString();
        String id = tenant.ids("").get(0);
        CompletableFuture<JsonNode> running;
        CompletableFuture<Void> decision;
        try (Connection blocker = Server.shared().superuser()) {
            // The import has read the finding, and stops where it is about to write it.
            blocker.setAutoCommit(false);
            blocker.createStatement()
                    .execute("select from finding_state where repository_id = '" + repository + "' for update");
            Sarif moved =
                    Sarif.of(HITS.stream().map(hit -> hit.at(9).scored("9.9")).toList());
            running = CompletableFuture.supplyAsync(() -> tenant.imports(SHOP, moved), ConcurrentWritesTest::newThread);
            awaitWaitingFor("transactionid");
            decision = CompletableFuture.runAsync(
                    () -> tenant.allowlist(id, "UserAssumeRisk"), ConcurrentWritesTest::newThread);
            awaitWaitingFor("advisory");

            tenant.imports("repository=acme/blog", Sarif.of(HITS));
            tenant.allowlist(tenant.ids("repository=blog").get(0), "UserOther");
            assertThat(Client.texts(tenant.findings("repository=shop"), "severity"))
                    .containsOnly("HIGH");
            assertThat(running).isNotDone();
        }
        running.get(30, TimeUnit.SECONDS);
        decision.get(30, TimeUnit.SECONDS);

        assertThat(tenant.ids("repository=shop&isAllowlisted=true&severity=CRITICAL"))
                .containsExactly(id);
    }

    @Test
    void firstImportsThatRaceMakeOneRepositoryAndOneFindingEach() {
        List<CompletableFuture<JsonNode>> racing = IntStream.range(0, 8)
                .mapToObj(n -> CompletableFuture.supplyAsync(
                        () -> tenant.imports(SHOP + "&githubOwnerId=5&branch=b" + n % 2, Sarif.of(HITS)),
                        ConcurrentWritesTest::newThread))
                .toList();

        assertThat(racing.stream()
                        .mapToInt(receipt -> Counts.of(receipt.join()).created())
                        .sum())
                .isEqualTo(3);
        assertThat(tenant.findings("")).hasSize(3);
        assertThat(tenant.all("/admin/repositories", "repositories")).hasSize(1);
    }

    @Test
    void aWriteThatWaitsTooLongFailsAndChangesNothing() throws Exception {
        String repository =
                tenant.imports(SHOP, Sarif.of(HITS)).get("repositoryId").asString();
        JsonNode finding = tenant.findings("").get(0);
        Server secondNode = StrictNode.get();
        try (Connection blocker = Server.shared().superuser()) {
            blocker.createStatement()
                    .execute("select pg_advisory_lock(hashtextextended('"
                            + finding.get("tenantId").asString() + repository + "', 0))");

            TestResponse importing =
                    tenant.on(secondNode).upload(SHOP, Sarif.of().bytes());
            TestResponse deciding = tenant.on(secondNode)
                    .patch("/sast/findings/" + finding.get("id").asString(), Map.of("severityOverride", "LOW"));

            for (TestResponse response : List.of(importing, deciding)) {
                response.refused(503, "nothing was changed");
                assertThat(response.headers().firstValue("Retry-After")).isPresent();
            }
        }
        assertThat(tenant.findings("status=open&severity=HIGH")).hasSize(3);
    }

    private static void awaitWaitingFor(String lock) {
        await().until(() -> !Server.shared()
                .sql("select pid from pg_locks where not granted and locktype = '" + lock + "'")
                .isEmpty());
    }

    private static void newThread(Runnable work) {
        new Thread(work).start();
    }
}
