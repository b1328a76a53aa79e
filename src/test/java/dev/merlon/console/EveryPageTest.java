package dev.merlon.console;

import static dev.merlon.testing.TenantFixture.MARK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.ServedKind;
import dev.merlon.testing.Server;
import dev.merlon.testing.TenantFixture;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.FormElement;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Walks the console of a tenant that has a record of every kind, so a new page is covered as soon as something links to it. */
class EveryPageTest {
    private static final Map<String, HttpBrowser> USERS = new LinkedHashMap<>();
    private static final Map<String, Map<String, Shown>> PAGES = new LinkedHashMap<>();
    private static TenantFixture tenant;
    private static HttpBrowser otherTeamsDeveloper;
    private static HttpBrowser otherTenantsAdmin;

    @BeforeAll
    static void walkAsEachRole() {
        tenant = TenantFixture.ofNewTenant();
        Client admin = tenant.admin();
        admin.patch("/admin/repositories/" + tenant.id("repositoryId"), Map.of("teamIds", List.of(tenant.id("teamId"))))
                .ok();
        List<String> starts = Stream.concat(
                        Stream.of("/app", "/app/findings/" + tenant.id("findingId") + "/pane"),
                        Stream.of(ServedKind.values()).map(kind -> "/app/findings/" + tenant.id(kind.path)))
                .toList();
        for (String role : List.of("admin", "security", "auditor", "developer")) {
            USERS.put(role, HttpBrowser.as(admin, role, tenant.id("teamId")));
            PAGES.put(role, Crawl.from(USERS.get(role), role.equals("developer") ? starts.subList(0, 2) : starts));
        }
        String otherTeam = admin.post("/admin/teams", Map.of("name", "Other", "slug", "other"))
                .okString("/team/id");
        otherTeamsDeveloper = new HttpBrowser(admin);
        otherTeamsDeveloper.useLink(
                admin.post(
                                "/admin/users",
                                Map.of(
                                        "email",
                                        "other@example.com",
                                        "role",
                                        "developer",
                                        "teamIds",
                                        List.of(otherTeam)))
                        .okString("/invitationUrl"),
                "password",
                HttpBrowser.PASSWORD);
        otherTenantsAdmin = HttpBrowser.as(Server.newTenant(), "admin");
    }

    @Test
    void everyLinkThatARoleIsOfferedWorksForThatRole() {
        List<String> broken = new ArrayList<>();
        PAGES.forEach((role, pages) -> pages.forEach((url, page) -> {
            if (page.status() != 200) {
                broken.add(role + " " + url + " " + page.status() + " " + page.text("main"));
            }
        }));

        assertThat(broken).isEmpty();
        assertThat(PAGES.values()).allSatisfy(pages -> assertThat(pages).hasSizeGreaterThan(25));
    }

    @Test
    void anotherTeamsDeveloperAndAnotherTenantsAdminSeeNothingAtTheSameAddresses() {
        List<String> leaks = new ArrayList<>();
        for (String url : PAGES.get("admin").keySet()) {
            for (HttpBrowser outsider : List.of(otherTeamsDeveloper, otherTenantsAdmin)) {
                Shown page = outsider.open(url);
                // A page may repeat its own address.
                boolean showsPrivateText = Stream.of(MARK, TenantFixture.REPOSITORY)
                        .anyMatch(text -> page.text("body").contains(text)
                                && !URLDecoder.decode(url, UTF_8)
                                        .toLowerCase(Locale.ROOT)
                                        .contains(text));
                if (page.status() >= 500 || showsPrivateText) {
                    leaks.add((outsider == otherTenantsAdmin ? "tenant " : "team ") + url + " " + page.status());
                }
            }
        }

        assertThat(leaks).isEmpty();
    }

    @Test
    void theAdminsFormsChangeNothingForAnAuditorOrAnOutsider() {
        Map<String, FormElement> forms = new LinkedHashMap<>();
        PAGES.get("admin")
                .values()
                .forEach(page -> postedForms(page)
                        .forEach(form -> forms.putIfAbsent(Crawl.patternOf(form.attr("action")), form)));
        List<String> before = rowsOutsideTheAuditLog();

        assertThat(forms.values()).hasSizeGreaterThan(3).allSatisfy(form -> {
            String fields = filledIn(form);
            assertThat(USERS.get("auditor")
                            .postAsScript(form.attr("action"), fields, HttpBrowser.FORM)
                            .status())
                    .as(form.attr("action"))
                    .isEqualTo(403);
            for (HttpBrowser outsider : List.of(otherTeamsDeveloper, otherTenantsAdmin)) {
                // Without an id, a form would act on the other tenant, and might call a host that it names.
                if (outsider == otherTeamsDeveloper
                        || (form.attr("action") + fields).matches(".*\\p{XDigit}{8}-\\p{XDigit}{4}-.*")) {
                    assertThat(outsider.postAsScript(form.attr("action"), fields, HttpBrowser.FORM)
                                    .status())
                            .as(form.attr("action"))
                            .isLessThan(500);
                }
            }
        });
        assertThat(rowsOutsideTheAuditLog()).isEqualTo(before);
    }

    @Test
    void anAuditorIsOfferedNoFormThatWorks() {
        assertThat(PAGES.get("auditor").values().stream()
                        .flatMap(EveryPageTest::postedForms)
                        .filter(form -> !form.select("button:not([type=button]):not([disabled])")
                                .isEmpty())
                        .map(form -> form.attr("action")))
                .isEmpty();
    }

    /** Leaves out the forms that are about the user's own account and views. */
    private static Stream<FormElement> postedForms(Shown page) {
        return page.html().forms().stream()
                .filter(form -> form.attr("method").equals("post")
                        && !form.attr("action").matches("/app/(sign-out|account|findings/views).*"));
    }

    private static String filledIn(FormElement form) {
        form.select("textarea[required], input[required]").stream()
                .filter(field -> field.val().isEmpty())
                .forEach(field -> field.val("typed"));
        return form.formData().stream()
                .map(field -> field.key() + "=" + URLEncoder.encode(field.value(), UTF_8))
                .collect(Collectors.joining("&"));
    }

    private static List<String> rowsOutsideTheAuditLog() {
        return tenant.rows().stream()
                .filter(row -> !row.startsWith("audit_entry ") && !row.startsWith("browser_session "))
                .toList();
    }
}
