package dev.merlon.identity;

import static dev.merlon.testing.Client.texts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.merlon.actions.Action;
import dev.merlon.llm.ModelStandIn;
import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.Route;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import dev.merlon.testing.StandIn;
import dev.merlon.testing.StrictNode;
import dev.merlon.testing.TestResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** One repository in which the team shop owns one finding, the team bank two, and nobody a fourth. */
class SharedRepositoryTest {
    private static final String HIDDEN = "not-for-shop";

    private final Client admin = Server.newTenant();
    private String repository;
    private String importId;
    private String ownFinding;
    private List<String> otherFindings;
    private Client developer;

    @BeforeEach
    void fill() {
        admin.post("/admin/teams", Map.of("name", "shop")).ok();
        admin.post("/admin/teams", Map.of("name", "bank", "github", Map.of("teamId", 5)))
                .ok();
        repository =
                admin.post("/admin/repositories", Map.of("name", "acme/mono")).okString("/repository/id");
        admin.put("/admin/repositories/" + repository + "/codeowners", "/shop/ @acme/shop\n/bank/ @acme/bank")
                .ok();
        importId = admin.imports(
                        "repository=acme/mono&branch=main&failOn=LOW",
                        Sarif.of(
                                Hit.of("sqli", "shop/a.py", 1, "run(a)"),
                                Hit.of(HIDDEN, "bank/" + HIDDEN + ".py", 1, "run(b)"),
                                Hit.of(HIDDEN, "bank/" + HIDDEN + ".py", 9, "run(c)"),
                                Hit.of(HIDDEN, HIDDEN + ".py", 1, "run(d)")))
                .get("id")
                .asString();
        ownFinding = admin.ids("ruleId=sqli").get(0);
        otherFindings = admin.ids("ruleId=" + HIDDEN);
        developer = admin.asNewUser("developer", "shop");
    }

    @Test
    void noListShowsTheOtherFindings() {
        admin.post("/manager/campaigns", Map.of("title", "All", "repositoryNames", List.of("acme/mono")))
                .ok();

        assertThat(Route.ofTenants())
                .filteredOn(route ->
                        route.method().equals("GET") && !route.pattern().contains("{"))
                .allSatisfy(route -> {
                    for (String query : List.of("", "?githubTeamId=5")) {
                        TestResponse response = developer.get(route.pattern() + query);
                        assertThat(response.status()).as(response.text()).isLessThan(500);
                        assertThat(response.text()).doesNotContain(HIDDEN).doesNotContain(otherFindings);
                    }
                });
        for (String format : List.of("csv", "sarif", "json")) {
            assertThat(developer
                            .post("/admin/findings/export?format=" + format, Map.of("query", Map.of()))
                            .text())
                    .contains(ownFinding)
                    .doesNotContain(HIDDEN);
        }
        assertThat(texts(developer.all("/events", "events"), "data/id")).containsOnly(ownFinding);
        developer.get("/imports/" + importId).refused(404);
    }

    @Test
    void everyCountHasOnlyTheTeamsFinding() {
        String campaign = admin.post(
                        "/manager/campaigns", Map.of("title", "All", "repositoryNames", List.of("acme/mono")))
                .okString("/campaign/id");
        Map<String, String> counts = Map.of(
                "/findings?includeTotal=true",
                "/total",
                "/sast/findings?includeTotal=true",
                "/total",
                "/findings/facets?by=repository",
                "/facets/repository/0/count",
                "/findings/facets?by=kind",
                "/facets/kind/0/count",
                "/admin/metrics",
                "/open/total",
                "/admin/repositories",
                "/repositories/0/countsByType/Code",
                "/admin/repositories/" + repository,
                "/repository/countsByType/Code",
                "/sast/repositories",
                "/repositories/" + repository + "/countsByType/Code",
                "/manager/campaigns/" + campaign,
                "/campaign/metrics/findingsAnalysis/findingsCount");

        counts.forEach((path, pointer) -> {
            assertThat(admin.get(path).ok().at(pointer).asInt(-1))
                    .as(path + admin.get(path).text())
                    .isEqualTo(4);
            assertThat(developer.get(path).okInt(pointer)).as(path).isEqualTo(1);
        });
        assertThat(developer.get("/findings?includeTotal=true&teamIds=bank").okInt("/total"))
                .isZero();
        assertThat(admin.get("/admin/repositories?teamIds=shop").okInt("/repositories/0/countsByType/Code"))
                .isEqualTo(4);
    }

    @Test
    void anActionReachesOnlyTheTeamsFinding() {
        assertThat(Action.comment("seen")
                        .where(Map.of("repository", List.of("acme/mono")))
                        .apply(developer))
                .isEqualTo(1);
        for (String id : otherFindings) {
            Action.comment("seen").on(id).send(developer).refused(404);
            developer.get("/findings/" + id).refused(404);
        }
    }

    @Test
    void aTeamsTokenImportsOnlyWhereTheTeamOwnsEveryFinding() {
        String own =
                admin.post("/admin/repositories", Map.of("name", "acme/own")).okString("/repository/id");
        admin.patch("/admin/repositories/" + own, Map.of("teamIds", List.of("shop")))
                .ok();
        Client ci = admin.withAccount(Map.of("name", "ci", "scopes", List.of("admin"), "teamIds", List.of("shop")));
        byte[] report = Sarif.of(Hit.distinct(1)).bytes();

        ci.upload("repository=acme/own", report).ok();
        String again = ci.upload("repository=acme/own", report).okString("/import/id");
        ci.upload("repository=acme/mono", report).refused(403, "teams do not own");
        ci.upload("repository=acme/new", report).refused(404);
        ci.put("/admin/repositories/" + repository + "/codeowners", "* @acme/shop")
                .refused(403, "limited to teams");
        ci.patch("/admin/repositories/" + repository, Map.of("isArchived", true))
                .refused(403, "limited to teams");
        ci.delete("/imports/streams/"
                        + admin.get("/imports/streams?repository=acme/mono").okString("/streams/0/id"))
                .refused(404);
        ci.post("/admin/service_accounts", Map.of("name", "wider")).refused(403, "limited to teams");

        assertThat(texts(developer.all("/imports", "imports"), "id")).hasSize(2).contains(again);
    }

    @Test
    void anApplicationShowsOnlyThePartsInTheTeamsRepositories() {
        String other = admin.post("/admin/repositories", Map.of("name", "acme/" + HIDDEN))
                .okString("/repository/id");
        List<Object> components = List.of(
                Map.of("source", Map.of("repositoryId", repository)), Map.of("source", Map.of("repositoryId", other)));
        admin.post("/context/applications", Map.of("name", "both", "components", components))
                .ok();
        admin.post("/context/applications", Map.of("name", HIDDEN, "teamIds", List.of("bank")))
                .ok();

        for (String path : List.of("/context/applications", "/context/graph")) {
            assertThat(developer.get(path).ok().toString())
                    .contains("acme/mono")
                    .doesNotContain(HIDDEN);
            assertThat(developer.get(path + "?githubTeamId=5").ok().toString()).doesNotContain(HIDDEN);
        }
    }

    @Test
    void aChatSeesOnlyTheTeamsFindingsAndIsHiddenAfterLeavingTheTeam() {
        try (StandIn model = StandIn.start(request ->
                ModelStandIn.lastMessage(request).path("role").asString().equals("tool")
                        ? ModelStandIn.says("One is open")
                        : ModelStandIn.calls("search_findings", "{}"))) {
            ModelStandIn.connect(admin, model);
            String sessions = "/manager/chat/sessions";
            String user = "/admin/users/" + developer.callerId();
            String chat = sessions + "/"
                    + developer.post(sessions, Map.of("message", "Open?")).okString("/session/id");
            assertThat(model.received().toString()).contains(ownFinding).doesNotContain(HIDDEN);

            admin.patch(user, Map.of("teamIds", List.of("shop", "bank"))).ok();
            assertThat(developer.all(sessions, "sessions")).hasSize(1);
            developer.get(chat + "/messages").ok();

            admin.patch(user, Map.of("teamIds", List.of("bank"))).ok();
            assertThat(developer.all(sessions, "sessions")).isEmpty();
            developer.get(chat + "/messages").refused(404);
        }
    }

    @Test
    void aChangeOfTeamHoldsAtTheNextRequestOnAnotherNode() {
        Client there = developer.on(StrictNode.get());
        String user = "/admin/users/" + there.callerId();
        assertThat(there.ids("")).containsExactly(ownFinding);

        admin.patch(user, Map.of("teamIds", List.of("bank"))).ok();
        assertThat(there.ids("")).hasSize(2).doesNotContain(ownFinding);

        admin.patch(user, Map.of("active", false)).ok();
        there.get("/findings").refused(401);
    }

    @Test
    void deletingATeamTakesItsMembersOut() {
        String team = developer.get("/me").okString("/teamIds/0");
        assertThat(admin.all("/admin/users?teamIds=shop", "users")).hasSize(1);
        assertThat(admin.all("/admin/users?teamIds=bank", "users")).isEmpty();

        admin.delete("/admin/teams/" + team).ok();

        JsonNode me = developer.get("/me").ok();
        assertThat(me.get("teamIds")).isEmpty();
        assertThat(developer.all("/findings", "findings")).isEmpty();
    }

    @Test
    void aPackageBelongsToTheOwnersOfItsManifest() {
        String lockFile = """
            {"Target": "%s/package-lock.json", "Class": "lang-pkgs", "Type": "npm",
             "Packages": [{"Name": "common", "Version": "1.0.0"}, {"Name": "%s", "Version": "1.0.0"}]}""";
        String report = """
            {"SchemaVersion": 2, "ArtifactName": ".", "ArtifactType": "filesystem", "Results": [%s, %s, %s]}""".formatted(
                        lockFile.formatted("shop", "cart"),
                        lockFile.formatted("bank", HIDDEN),
                        lockFile.formatted("tools", HIDDEN + "-either"));
        admin.upload("repository=acme/mono&branch=main", report.getBytes(UTF_8)).ok();

        assertThat(texts(developer.all("/classifier/deps", "dependencies"), "name"))
                .containsExactlyInAnyOrder("cart", "common");
        for (String path :
                List.of("/classifier/deps", "/classifier/deps/active", "/exports/sbom?repository=acme/mono")) {
            assertThat(admin.get(path).text()).contains("cart", HIDDEN, "bank/");
            assertThat(developer.get(path).text()).contains("cart", "common").doesNotContain(HIDDEN, "bank/");
        }

        admin.put("/admin/repositories/" + repository + "/codeowners", "* @acme/shop")
                .ok();
        assertThat(developer.all("/classifier/deps", "dependencies")).hasSize(4);
    }

    @Test
    void anInvestigationGoesByTheTeamsOwnPackages() {
        String report = """
            {"SchemaVersion": 2, "ArtifactName": ".", "ArtifactType": "filesystem", "Results": [
              {"Target": "shop/package-lock.json", "Class": "lang-pkgs", "Type": "npm",
               "Packages": [{"Name": "cart", "Version": "1.0.0"}]},
              {"Target": "bank/package-lock.json", "Class": "lang-pkgs", "Type": "npm",
               "Packages": [{"Name": "cart", "Version": "7.7.7"}, {"Name": "vault", "Version": "1.0.0"}]},
              {"Target": "bank/requirements.txt", "Class": "lang-pkgs", "Type": "pip",
               "Packages": [{"Name": "ledger", "Version": "1.0.0"}]}]}""";
        admin.upload("repository=acme/mono&branch=main", report.getBytes(UTF_8)).ok();
        String shared = investigate("pkg:npm/cart");
        String ofBank = investigate("pkg:npm/vault");

        assertThat(admin.get(shared).text()).contains("7.7.7");
        assertThat(developer.get(shared).ok().toString()).contains("1.0.0").doesNotContain("7.7.7", "bank");
        developer.get(ofBank).refused(404);

        // Only the other team's packages show that Python is scanned here, so they clear the repository only for the
        // admin.
        admin.upload(
                        "repository=acme/mono&branch=main",
                        report.replace("cart", "basket").getBytes(UTF_8))
                .ok();
        String withPython = investigate("pkg:npm/cart", "pkg:pypi/absent");
        assertThat(admin.get(withPython).ok().toString()).doesNotContain("no packages of pypi");
        assertThat(developer.get(withPython).ok().toString()).contains("no packages of pypi");
    }

    private String investigate(String... packages) {
        String path = "/manager/threat-investigations";
        List<Map<String, String>> affected =
                Stream.of(packages).map(name -> Map.of("name", name)).toList();
        return path + "/"
                + admin.post(path, Map.of("title", "Threat", "affectedPackages", affected))
                        .okString("/threatInvestigation/id");
    }

    @Test
    void aTeamsWebhookGetsOnlyWhatTheTeamOwnedAtTheTime() {
        try (StandIn receiver = StandIn.start(request -> StandIn.text(204, ""))) {
            String url = receiver.url("/").toString();
            admin.post("/admin/webhooks", Map.of("url", url, "teamIds", List.of("nobody")))
                    .refused(400, "teamIds");
            String webhook = admin.post(
                            "/admin/webhooks",
                            Map.of(
                                    "url",
                                    url,
                                    "teamIds",
                                    List.of("shop"),
                                    "eventTypes",
                                    List.of("new-finding", "new-findings")))
                    .okString("/webhook/id");
            String shop = "repository=acme/mono&branch=main&category=";
            admin.imports(
                    shop + "one",
                    Sarif.of(Hit.of("first", "shop/b.py", 1, "b()"), Hit.of(HIDDEN, "bank/c.py", 1, "c()")));
            await().until(() -> !Server.shared()
                    .sql("select 1 from webhook where skipped_until > 0 and id = '" + webhook + "'")
                    .isEmpty());

            admin.put("/admin/repositories/" + repository + "/codeowners", "* @acme/shop")
                    .ok();
            admin.imports(shop + "two", Sarif.of(Hit.of("second", "bank/d.py", 1, "d()")));
            await().until(() -> receiver.received().toString().contains("bank/d.py"));
            admin.delete("/admin/webhooks/" + webhook).ok();

            assertThat(receiver.received())
                    .hasSize(2)
                    .noneMatch(post -> post.body().contains(HIDDEN));
        }
    }
}
