package dev.merlon.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.net.HttpCookie;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.FormElement;

/** Uses the console over plain HTTP as a browser would: it keeps cookies, fills in forms and follows redirects. */
public final class HttpBrowser {
    public static final String PASSWORD = "fake password for tests";
    public static final String FORM = "application/x-www-form-urlencoded";

    /** A response, with the path at which redirects ended. */
    public record Shown(String path, TestResponse response) {
        public int status() {
            return response.status();
        }

        public Document html() {
            return Jsoup.parse(response.text());
        }

        public String text(String selector) {
            return html().select(selector).text();
        }

        public String location() {
            return response.headers().firstValue("Location").orElseThrow();
        }

        public Shown isSignedIn() {
            assertThat(status()).as(text("body")).isEqualTo(200);
            assertThat(html().select(".sidebar")).as(text("body")).isNotEmpty();
            return this;
        }

        /** The name of the field beside which a form's error would appear. */
        public String invalidField() {
            return html().select(".request-error").attr("data-field");
        }

        public Shown refused(int expected, String words) {
            assertThat(text("main, .request-error")).contains(words);
            assertThat(status()).isEqualTo(expected);
            return this;
        }
    }

    private final Client client;
    private final Map<String, String> cookies;
    private final List<String> headers;

    /** Takes the client's host and port, but not its token. The headers go with every request. */
    public HttpBrowser(Client tenant, String... headers) {
        this(tenant, new LinkedHashMap<>(), List.of(headers));
    }

    private HttpBrowser(Client tenant, Map<String, String> cookies, List<String> headers) {
        this.client = tenant.withToken(null);
        this.cookies = cookies;
        this.headers = headers;
    }

    /** Invites a user, and returns the browser in which they have accepted, with {@link #PASSWORD}. */
    public static HttpBrowser ofNewUser(Client admin, String email, String role) {
        HttpBrowser browser = new HttpBrowser(admin);
        browser.useLink(invite(admin, email, role), "password", PASSWORD).isSignedIn();
        return browser;
    }

    /** Signs in a new user called ROLE@example.com, in these teams. */
    public static HttpBrowser as(Client admin, String role, String... teamIds) {
        String link = admin.post(
                        "/admin/users", Map.of("email", role + "@example.com", "role", role, "teamIds", teamIds))
                .okString("/invitationUrl");
        HttpBrowser browser = new HttpBrowser(admin);
        browser.useLink(link, "password", PASSWORD).isSignedIn();
        return browser;
    }

    public static String invite(Client admin, String email, String role) {
        return admin.post("/admin/users", Map.of("email", email, "role", role)).okString("/invitationUrl");
    }

    /** Returns a browser with a copy of these cookies, which calls that client's host and port. */
    public HttpBrowser copyAt(Client other) {
        return new HttpBrowser(other, new LinkedHashMap<>(cookies), headers);
    }

    public Map<String, String> cookies() {
        return cookies;
    }

    public Shown signIn(String email, String password) {
        return submit(open("/app/sign-in"), "/app/sign-in", "email", email, "password", password);
    }

    public Shown useLink(String url, String... fields) {
        return submit(open(url), "/app/link", fields);
    }

    /** Opens a path, or the path of a URL, on this browser's host. */
    public Shown open(String url) {
        String path = url.replaceFirst("^https?://[^/]+", "");
        return follow(path, send("GET", path, ""));
    }

    /** Opens what a button loads with htmx, such as a drawer. */
    public Shown load(String path) {
        return follow(path, send("GET", path, "", "HX-Request", "true"));
    }

    /**
     * Submits the page's form that has this action, with its fields as they stand, except for these names and values. A name
     * may repeat, and the value null clears a box.
     */
    public Shown submit(Shown page, String action, String... fields) {
        FormElement form = page.html().forms().stream()
                .filter(each -> each.attr("action").equals(action))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no form " + action + " in " + page.text("body")));
        ListMultimap<String, String> values = LinkedListMultimap.create();
        form.formData().forEach(field -> values.put(field.key(), field.value()));
        for (int index = 0; index < fields.length; index += 2) {
            values.removeAll(fields[index]);
        }
        for (int index = 0; index < fields.length; index += 2) {
            values.put(fields[index], fields[index + 1]);
        }
        String body = values.entries().stream()
                .filter(field -> field.getValue() != null)
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
        return form.hasAttr("hx-post")
                ? postAsScript(action, body, FORM)
                : follow(action, send("POST", action, body, "Content-Type", FORM));
    }

    /** Posts as the console's scripts do: a form's encoded fields, or an upload's file. */
    public Shown postAsScript(String path, String body, String type) {
        return follow(
                path,
                send("POST", path, body, "Content-Type", type, "HX-Request", "true", "X-CSRF-TOKEN", csrfToken()));
    }

    /** Posts a file that is not text, as an upload form does. It follows no redirect. */
    public Shown upload(String path, byte[] file) {
        return new Shown(
                path,
                client.send(
                        "POST",
                        path,
                        file,
                        "Cookie",
                        cookieHeader(),
                        "HX-Request",
                        "true",
                        "X-CSRF-TOKEN",
                        csrfToken()));
    }

    public TestResponse get(String path) {
        return send("GET", path, "");
    }

    public String csrfToken() {
        return open("/app/account").html().select("meta[name=csrf-token]").attr("content");
    }

    public TestResponse send(String method, String path, String body, String... extraHeaders) {
        List<String> all = new ArrayList<>(headers);
        all.addAll(List.of(extraHeaders));
        if (!cookies.isEmpty()) {
            all.addAll(List.of("Cookie", cookieHeader()));
        }
        TestResponse response = client.send(method, path, body.getBytes(UTF_8), all.toArray(String[]::new));
        for (String header : response.headers().allValues("Set-Cookie")) {
            HttpCookie cookie = HttpCookie.parse(header).get(0);
            cookies.compute(cookie.getName(), (name, old) -> cookie.getValue().isEmpty() ? null : cookie.getValue());
        }
        return response;
    }

    public String cookieHeader() {
        return cookies.entrySet().stream().map(Object::toString).collect(Collectors.joining("; "));
    }

    private Shown follow(String path, TestResponse response) {
        Shown shown = new Shown(path, response);
        String next = response.headers().firstValue("HX-Redirect").orElse(null);
        if (next != null) {
            return open(next);
        }
        return response.status() == 303 && shown.location().startsWith("/") ? open(shown.location()) : shown;
    }
}
