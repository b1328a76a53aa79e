package dev.merlon.browser;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.Cookie;
import dev.merlon.testing.Client;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.Server;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a tenant and a window. A script error or a breach of the content security policy fails the test. */
abstract class BrowserTest {
    final Chromium chromium = Chromium.SHARED;
    final Client admin = withPort(Server.newTenant());
    final Page page = newWindow();

    @AfterEach
    void endTest() {
        chromium.endTest();
    }

    Page newWindow() {
        return chromium.newWindow(urlOf(admin));
    }

    /** Signs the window in as a new user called ROLE@example.com, in place of whoever used it before. */
    HttpBrowser signInAs(String role, String... teamIds) {
        return use(HttpBrowser.as(admin, role, teamIds));
    }

    /** Gives the window the session of this user. */
    HttpBrowser use(HttpBrowser user) {
        page.context()
                .addCookies(user.cookies().entrySet().stream()
                        .map(cookie -> new Cookie(cookie.getKey(), cookie.getValue()).setUrl(urlOf(admin)))
                        .toList());
        return user;
    }

    Locator button(String name) {
        return page.getByRole(
                AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    Locator link(String name) {
        return page.getByRole(
                AriaRole.LINK, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    Locator field(String label) {
        return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
    }

    /** The message that says what the last action did. */
    Locator toast() {
        return page.locator(".toast").last();
    }

    /** Links are built from the Host header, so it must name the port as a browser's does. */
    static Client withPort(Client client) {
        return client.atHost(client.host().replaceFirst(":.*", "") + ":" + client.port());
    }

    static String urlOf(Client client) {
        return "http://" + client.host();
    }
}
