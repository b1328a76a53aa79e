package dev.merlon.console.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import org.jsoup.nodes.Element;

/** A signed-in user of the settings. Paths are relative to {@code /app/settings/}. */
public record SettingsUser(HttpBrowser browser) {
    static final String ROOT = "/app/settings/";

    /** A form that has been opened, and can be sent any number of times. */
    public record OpenForm(HttpBrowser browser, Shown page, Element form) {
        public Shown send(String... fields) {
            return browser.submit(page, form.attr("action"), fields);
        }

        public Shown save(String... fields) {
            Shown saved = send(fields);
            assertThat(saved.status()).as(saved.text("body")).isEqualTo(200);
            return saved;
        }

        /** Asserts an error that {@code forms.js} puts beside this input, in words that name no route. */
        public OpenForm rejectsAt(String input, String... fields) {
            Shown rejected = send(fields);
            assertThat(rejected.status()).as(rejected.text("body")).isIn(400, 409);
            assertThat(rejected.invalidField().replaceFirst(".*\\.", ""))
                    .as(rejected.text("body"))
                    .isEqualTo(input);
            assertThat(form.select(".field [name=" + input + "]")).isNotEmpty();
            assertThat(rejected.text("body")).doesNotContain("/admin/");
            return this;
        }
    }

    public static SettingsUser of(Client admin, String role) {
        return new SettingsUser(HttpBrowser.as(admin, role));
    }

    public Shown open(String path) {
        return browser.open(ROOT + path);
    }

    /** Opens a page or a drawer, and returns the first form of its content that has a field. */
    public OpenForm form(String path) {
        return form(path, "form[hx-post]:has(.field)");
    }

    public OpenForm form(String path, String selector) {
        Shown page = browser.load(ROOT + path);
        assertThat(page.status()).as(page.text("body")).isEqualTo(200);
        return new OpenForm(browser, page, page.html().expectFirst(selector));
    }

    /** Returns the path of the drawer that the button with this name for screen readers opens. */
    public String drawerOf(String path, String button) {
        return open(path)
                .html()
                .getElementsByAttributeValue("aria-label", button)
                .attr("hx-get")
                .substring(ROOT.length());
    }

    /** Presses a button that posts no fields. */
    public Shown press(String action) {
        return browser.postAsScript(ROOT + action, "", HttpBrowser.FORM);
    }
}
