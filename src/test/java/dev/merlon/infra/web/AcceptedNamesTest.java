package dev.merlon.infra.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Route;
import dev.merlon.testing.Server;
import dev.merlon.testing.TenantFixture;
import dev.merlon.testing.TestResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Parameters and fields that a route accepts although it does not use them. */
class AcceptedNamesTest {

    /** Fields that any write changes. A strategy's id is that of its revision. */
    private static final List<String> CHANGING = List.of("updatedAt", "timestamp", "timestampUnix", "revision", "id");

    @Test
    void everyRouteAcceptsTheScopeParameters() {
        TenantFixture tenant = TenantFixture.ofNewTenant();
        assertThat(Route.all()).allSatisfy(route -> {
            TestResponse response = tenant.call(route, tenant.owner(route), "githubOwnerId=7");
            assertThat(response.status()).as(response.text()).isIn(200, 204);
        });
    }

    @Test
    void everyRecordThatCanBeChangedCanBeSentBackAsItWasRead() {
        TenantFixture tenant = TenantFixture.ofNewTenant();
        List<Route> changes = Route.all().stream()
                .filter(route -> route.method().matches("PUT|PATCH")
                        && route.bodyType().isPresent()
                        && readingOf(route).isPresent())
                .toList();
        assertThat(changes).hasSizeGreaterThan(15).allSatisfy(route -> {
            ObjectNode before = read(tenant, route);
            TestResponse response = tenant.owner(route).sendJson(route.method(), tenant.target(route), before);
            assertThat(response.status()).as(response.text()).isIn(200, 204);
            assertThat(read(tenant, route).remove(CHANGING)).isEqualTo(before.remove(CHANGING));
        });
    }

    @Test
    void aListedRecordCanBeSentToTheRouteThatMakesOne() {
        Client admin = TenantFixture.ofNewTenant().admin();
        JsonNode changesByPath = JsonMapper.shared().readTree("""
                {"/admin/repositories": {"name": "acme/copy"},
                 "/admin/teams": {"name": "Copy", "slug": "copy"},
                 "/admin/sla": {"maxDaysToFix": 3},
                 "/admin/webhooks": {},
                 "/admin/service_accounts": {"name": "copy"},
                 "/context/applications": {"name": "Copy", "components": []},
                 "/manager/campaigns": {"title": "Copy"},
                 "/dast/pentest/applications": {"id": "0190a7c2-0000-7000-8000-000000000001"},
                 "/dast/credentials": {"type": "bearer", "config": {"token": "fake-token"}}}""");

        changesByPath.forEachEntry(
                (path, changes) -> admin.post(path, firstListed(admin, path).setAll((ObjectNode) changes))
                        .ok());
    }

    @Test
    void aListedIntegrationCanBeSentBackWithItsToken() {
        Client admin = TenantFixture.ofNewTenant().admin();
        List<JsonNode> integrations = admin.all("/admin/integrations?limit=1", "integrations");
        assertThat(integrations)
                .isNotEmpty()
                .allSatisfy(read -> admin.put(
                                "/admin/integrations/" + read.get("provider").asString(),
                                ((ObjectNode) read).put("token", "fake-token"))
                        .ok());
    }

    @Test
    void aRepositoryThatWasSentBackStillFollowsTheDefaultPolicy() {
        Client admin = Server.newTenant();
        admin.put("/admin/policy", Map.of("failOn", "LOW")).ok();
        JsonNode repository = admin.post("/admin/repositories", Map.of("name", "acme/shop"))
                .ok()
                .get("repository");
        String path = "/admin/repositories/" + repository.get("id").asString();

        admin.patch(path, repository).ok();
        admin.put("/admin/policy", Map.of("failOn", "HIGH")).ok();

        assertThat(admin.get(path).okString("/repository/policy/failOn")).isEqualTo("HIGH");
    }

    @Test
    void anAssigneeMayBeAWholeUser() {
        TenantFixture tenant = TenantFixture.withoutSamples();
        JsonNode reply = tenant.admin()
                .post("/sast/findings/" + tenant.id("findingId") + "/ticket", """
                        {"assignees": [{"username": "ann", "isBot": false, "github": {"id": 1, "nodeId": "n"},
                          "jira": {"id": "j", "name": "Ann"}, "provider": {"id": "GitHub", "gitHub": {"id": 1}}}]}""")
                .ok();
        assertThat(reply.at("/ticket/providerId").asString()).isEqualTo("Merlon");
    }

    private static Optional<Route> readingOf(Route change) {
        return Route.all().stream()
                .filter(route -> route.method().equals("GET") && route.pattern().equals(change.pattern()))
                .findFirst();
    }

    /** The one object in the reply, or the reply itself where it has none. */
    private static ObjectNode read(TenantFixture tenant, Route change) {
        JsonNode reply = tenant.owner(change).get(tenant.target(change)).ok();
        // That reply is the record itself, and its objects are parts of it.
        return change.pattern().equals("/operator/intel")
                ? ((ObjectNode) reply).without("version")
                : (ObjectNode) reply.valueStream()
                        .filter(JsonNode::isObject)
                        .findFirst()
                        .orElse(reply);
    }

    private static ObjectNode firstListed(Client admin, String path) {
        return (ObjectNode) admin.get(path)
                .ok()
                .valueStream()
                .filter(JsonNode::isArray)
                .findFirst()
                .orElseThrow()
                .get(0);
    }
}
