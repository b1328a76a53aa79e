package dev.merlon.browser;

import static org.assertj.core.api.Assertions.assertThat;

import com.deque.html.axecore.playwright.AxeBuilder;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.ColorScheme;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The Chromium that is on the PATH. It reaches only loopback, where every host under {@code .example} leads. */
final class Chromium {
    private static final List<String> ARGUMENTS = List.of(
            "--host-resolver-rules=MAP *.example 127.0.0.1, MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--no-proxy-server",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync");

    /** Only the violations come back. Sending all of axe's results would take longer than finding them. */
    private static final String RUN_AXE = """
            async () => (await axe.run({resultTypes: ['violations']})).violations.map(rule => `${rule.id} at ${rule.nodes[0].html}`)
            """;

    /** One browser serves all tests, since it takes seconds to start. */
    static final Chromium SHARED = new Chromium();

    private final Playwright playwright =
            Playwright.create(new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    private final Browser browser = playwright
            .chromium()
            .launch(new BrowserType.LaunchOptions()
                    .setExecutablePath(executable())
                    .setArgs(ARGUMENTS));
    private final List<String> problems = new ArrayList<>();

    private Chromium() {
        Runtime.getRuntime().addShutdownHook(new Thread(playwright::close));
        PlaywrightAssertions.setDefaultAssertionTimeout(30_000);
    }

    /** Opens a window that shares no cookies with any other. */
    Page newWindow(String baseUrl) {
        Page page = browser.newContext(
                        new Browser.NewContextOptions().setBaseURL(baseUrl).setViewportSize(1440, 900))
                .newPage();
        page.setDefaultTimeout(30_000);
        page.onPageError(error -> problems.add(page.url() + ": " + error));
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                problems.add(page.url() + ": " + message.text());
            }
        });
        return page;
    }

    /**
     * Checks the page's accessibility and width, dark on a phone and light on a laptop. With {@code -Dmerlon.screenshots=true}
     * it saves both views in {@code target/screenshots}.
     */
    void inspect(Page page, String name) {
        inspect(page, name + "-dark-phone", ColorScheme.DARK, 360, 740);
        inspect(page, name + "-light-laptop", ColorScheme.LIGHT, 1440, 900);
    }

    /** Closes all windows, and fails if one had a script error or broke the content security policy. */
    void endTest() {
        browser.contexts().forEach(context -> context.close());
        List<String> seen = List.copyOf(problems);
        problems.clear();
        assertThat(seen).isEmpty();
    }

    private static void inspect(Page page, String name, ColorScheme scheme, int width, int height) {
        if (!(Boolean) page.evaluate("'axe' in window")) {
            page.evaluate(AxeBuilder.getAxeScript());
        }
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
        page.setViewportSize(width, height);
        if (Boolean.getBoolean("merlon.screenshots")) {
            page.screenshot(new Page.ScreenshotOptions()
                    .setFullPage(true)
                    .setPath(Path.of("target", "screenshots", name + ".png")));
        }
        assertThat((Integer) page.evaluate("document.documentElement.scrollWidth"))
                .as(name)
                .isLessThanOrEqualTo(width);
        assertThat((List<?>) page.evaluate(RUN_AXE)).as(name).isEmpty();
    }

    private static Path executable() {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, "chromium"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("the browser tests need chromium on the PATH"));
    }
}
