package dev.merlon.peers;

import static dev.merlon.peers.PeerClient.bodyOf;
import static dev.merlon.peers.PeerClient.bom;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.Route;
import dev.merlon.testing.Rows;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import dev.merlon.testing.TestResponse;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Walks the peers' routes, as {@code EveryRouteTest} does Merlon's own. */
class PeerAccessTest {
    private static Client admin;
    private static String project;
    private static String test;

    @BeforeAll
    static void fillATenant() {
        admin = Server.newTenant();
        PeerClient owner = new PeerClient(admin);
        project = owner.uploadBom("vault", "1.0", bom("1.0", "high"));
        test = bodyOf(
                        201,
                        owner.form(
                                "/api/v2/import-scan/",
                                "file",
                                Sarif.of(Hit.distinct(1)).bytes(),
                                "scan_type=SARIF",
                                "product_name=vault",
                                "engagement_name=ci"))
                .get("test")
                .toString();
    }

    @Test
    void onlyTheVersionNeedsNoToken() {
        Client anyone = admin.withToken(null);

        assertThat(bodyOf(200, anyone.get("/api/version")).get("version").asString())
                .startsWith("4.");
        assertThat(routes()).hasSizeGreaterThan(15).allSatisfy(route -> {
            anyone.send(route.method(), pathOf(route), new byte[0]).refused(401, "token is required");
            call(route, admin.withToken("unknown")).refused(401);
        });
    }

    @Test
    void thePeersHeadersWorkOnTheirRoutesOnly() {
        Client anyone = admin.withToken(null);

        anyone.send("GET", "/findings", new byte[0], "X-Api-Key", admin.token()).refused(401);
        anyone.send("GET", "/findings", new byte[0], "Authorization", "Token " + admin.token())
                .refused(401);
    }

    @Test
    void eachRouteRejectsATokenWithoutItsScope() {
        Client pentester = admin.withScopes("pentest");
        Client reader = admin.withScopes("read");

        assertThat(routes()).allSatisfy(route -> {
            call(route, pentester).refused(403, "needs the scope");
            assertThat(call(route, reader).status()).isEqualTo(route.method().equals("GET") ? 200 : 403);
        });
    }

    @Test
    void noRouteShowsOrChangesWhatIsBeyondTheCaller() {
        admin.post("/admin/teams", Map.of("name", "own")).ok();
        String own = admin.post("/admin/repositories", Map.of("name", "own", "teamIds", List.of("own")))
                .okString("/repository/id");
        List<Client> intruders = List.of(
                admin.withAccount(Map.of("name", "one", "scopes", List.of("admin"), "repositoryIds", List.of(own))),
                admin.withAccount(Map.of("name", "team", "scopes", List.of("admin"), "teamIds", List.of("own"))),
                Server.newTenant());
        intruders.forEach(Client::callerId);
        String tenant = admin.tenantId();
        List<String> before = Rows.of(tenant);

        for (Client intruder : intruders) {
            assertThat(routes()).allSatisfy(route -> {
                TestResponse response = call(route, intruder);
                assertThat(response.status()).as(response.text()).isLessThan(500);
                if (response.status() < 300) {
                    assertThat(response.text()).doesNotContain(project, "CVE-", test);
                    assertThat(route.pattern()).matches(".*/(project|self|\\{token})");
                }
            });
        }
        assertThat(Rows.of(tenant)).isEqualTo(before);
    }

    private static List<Route> routes() {
        return Route.ofPeers().stream()
                .filter(route -> !route.pattern().equals("/api/version"))
                .toList();
    }

    private static String pathOf(Route route) {
        return route.pattern().replaceAll("\\{\\w+}", project).replace("/lookup", "/lookup?name=vault&version=1.0");
    }

    /** Makes a request that the tenant's admin could make. */
    private static TestResponse call(Route route, Client client) {
        PeerClient peer = new PeerClient(client);
        String path = pathOf(route);
        String file = StringUtils.substringAfterLast(path, '/');
        if (path.startsWith("/api/v2/")) {
            String target = path.contains("reimport") ? "test=" + test : "product_name=vault";
            return peer.form(path, "file", Sarif.of().bytes(), "scan_type=SARIF", "engagement_name=ci", target);
        }
        if (route.takesUpload()) {
            return route.method().equals("POST")
                    ? peer.form(path, file, bom("2.0"), "projectName=vault", "projectVersion=1.0")
                    : peer.json("PUT", path, Map.of("project", project, file, bom("2.0")));
        }
        return peer.json(
                route.method(), path, route.bodyType().isPresent() ? Map.of("name", "vault", "isLatest", true) : "");
    }
}
