package dev.merlon.signin;

import static dev.merlon.testing.HttpBrowser.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.Rows;
import dev.merlon.testing.Server;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.security.crypto.password.PasswordEncoder;

class PasswordTest {
    private static final String EMAIL = "dev@example.com";
    private static final String NEW_PASSWORD = "another fake password";

    private final Client admin = Server.newTenant();
    private final HttpBrowser first = HttpBrowser.ofNewUser(admin, EMAIL, "developer");

    @Test
    void aUserSignsInHoweverTheAddressIsTypedAndThatIsAudited() {
        HttpBrowser browser = new HttpBrowser(admin);

        browser.signIn(" Dev@Example.COM ", PASSWORD).isSignedIn();

        String id = browser.get("/me").okString("/id");
        assertThat(Client.texts(admin.all("/admin/audit?sort=asc&actor=" + id, "entries"), "action"))
                .containsExactly("use-link", "sign-in");
        assertThat(Rows.of(admin.tenantId()).toString())
                .doesNotContain(PASSWORD)
                .contains("{bcrypt}");
        // The tests' servers hash at a lower cost than this real one.
        assertThat(Server.shared()
                        .context()
                        .getBean("passwordEncoder", PasswordEncoder.class)
                        .encode(PASSWORD))
                .startsWith("{bcrypt}$2a$10$");
    }

    @Test
    void aWrongPasswordAnUnknownAddressAndAnUnusableAccountGetTheSameAnswer() {
        HttpBrowser.invite(admin, "invited@example.com", "developer");
        String gone = HttpBrowser.ofNewUser(admin, "gone@example.com", "developer")
                .get("/me")
                .okString("/id");
        admin.patch("/admin/users/" + gone, Map.of("active", false)).ok();

        Map.of(
                        EMAIL,
                        "x".repeat(200),
                        "nobody@example.com",
                        PASSWORD,
                        "invited@example.com",
                        PASSWORD,
                        "gone@example.com",
                        PASSWORD)
                .forEach((email, password) -> {
                    HttpBrowser browser = new HttpBrowser(admin);
                    Shown page =
                            browser.signIn(email, password).refused(401, "The email address or the password is wrong.");

                    assertThat(page.html().select("#email").val()).isEqualTo(email);
                    assertThat(page.response().text()).doesNotContain(password);
                    assertThat(browser.cookies()).containsOnlyKeys("merlon_csrf");
                });
    }

    @Test
    void guessingIsThrottledAlikeForAKnownAndAnUnknownAddress() {
        HttpBrowser guesser = new HttpBrowser(admin);
        for (String email : List.of(EMAIL, "nobody@example.com")) {
            List<Integer> statuses = IntStream.range(0, 14)
                    .parallel()
                    .mapToObj(guess -> new HttpBrowser(admin)
                            .signIn(email, "guess " + guess)
                            .status())
                    .toList();

            assertThat(statuses)
                    .containsOnly(401, 429)
                    .filteredOn(status -> status == 401)
                    .hasSize(10);
            Shown blocked = guesser.signIn(email, PASSWORD).refused(429, "try again in 15 minutes");
            assertThat(blocked.response().headers().firstValue("Retry-After")).isPresent();
        }

        assertThat(Rows.of(admin.tenantId()).toString()).doesNotContain("nobody@example.com");
        first.get("/me").ok();
        Server.shared()
                .clock()
                .ahead(
                        Duration.ofMinutes(16),
                        () -> guesser.signIn(EMAIL, PASSWORD).isSignedIn());
    }

    @Test
    void changingThePasswordEndsEveryOtherSession() {
        HttpBrowser other = new HttpBrowser(admin);
        other.signIn(EMAIL, PASSWORD).isSignedIn();
        HttpBrowser copied = first.copyAt(admin);

        Shown wrong = change("not it", NEW_PASSWORD).refused(400, "not your current password");
        assertThat(wrong.invalidField()).isEqualTo("currentPassword");
        assertThat(change(PASSWORD, NEW_PASSWORD).isSignedIn().text("[role=status]"))
                .contains("changed");

        other.get("/me").refused(401, "session has ended");
        copied.get("/me").refused(401);
        other.signIn(EMAIL, PASSWORD).refused(401, "wrong");
        other.signIn(EMAIL, NEW_PASSWORD).isSignedIn();
    }

    @Test
    void aWeakOrOverlongPasswordIsRejectedBesideItsField() {
        Map.of(
                        "too short",
                        "at least 12",
                        "a".repeat(20),
                        "too easy",
                        EMAIL,
                        "too easy",
                        "żółw ".repeat(10),
                        "at most 72")
                .forEach((password, complaint) -> assertThat(
                                change(PASSWORD, password).text("[data-field=password]"))
                        .contains(complaint));
    }

    @Test
    void anAccentMatchesHoweverTheKeyboardComposesIt() {
        change(PASSWORD, "fake caf\u00e9 & 100% + more").isSignedIn();

        new HttpBrowser(admin).signIn(EMAIL, "fake cafe\u0301 & 100% + more").isSignedIn();
    }

    private Shown change(String current, String password) {
        return first.submit(
                first.open("/app/account"), "/app/account/password", "currentPassword", current, "password", password);
    }
}
