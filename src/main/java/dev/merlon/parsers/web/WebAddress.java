package dev.merlon.parsers.web;

import dev.merlon.parsers.input.Text;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A URL, or a host with an optional port. {@link java.net.URI} would reject the payloads that scanners put in URLs.
 *
 * @param scheme in lower case, or empty
 * @param host in lower case, or empty
 * @param port the scheme's default if none is written; 0 if there is no default
 */
public record WebAddress(String scheme, String host, int port, String path, String query) {
    private static final int HTTP_PORT = 80;
    private static final int HTTPS_PORT = 443;
    private static final int MAX_PORT = 65_535;
    private static final Pattern PARTS = Pattern.compile("""
            (?: (?<scheme>[a-zA-Z][a-zA-Z0-9+.-]*+) :// )?
            (?: [^/?\\#]*@ )?
            (?<host> \\[[^\\]/]*+\\] | [0-9a-fA-F]*+:[0-9a-fA-F]*+:[0-9a-fA-F:]*+ | [^:/?\\#]*+ )
            (?: : (?<port>\\d{1,5}+)? [^/?\\#]*+ )?
            (?<path>[^?\\#]*+) (?: \\? (?<query>[^\\#]*+) )? .*+
            """, Pattern.COMMENTS | Pattern.DOTALL);
    /** Servlet containers put the session id in the path. */
    private static final Pattern SESSION_IN_PATH = Pattern.compile("(?i);\\w{0,20}(?:sessionid|sessid|sid)=[^/;]*+");

    public static WebAddress of(String text) {
        Matcher parts = PARTS.matcher(text.strip());
        if (!parts.matches()) {
            return new WebAddress("", "", 0, text, "");
        }
        String scheme = Text.group(parts, "scheme").toLowerCase(Locale.ROOT);
        String host = Text.group(parts, "host").toLowerCase(Locale.ROOT);
        if (host.endsWith(".")) {
            host = host.substring(0, host.length() - 1);
        } else if (host.contains(":") && !host.startsWith("[")) {
            host = "[" + host + "]";
        }
        String port = Text.group(parts, "port");
        return new WebAddress(scheme, host, defaultPort(scheme), Text.group(parts, "path"), Text.group(parts, "query"))
                .withPort(port.isEmpty() ? 0 : Integer.parseInt(port));
    }

    /** Returns this address with the port, or unchanged if the number is not a valid port. */
    WebAddress withPort(int number) {
        return number > 0 && number <= MAX_PORT ? new WebAddress(scheme, host, number, path, query) : this;
    }

    boolean isHttp() {
        return scheme.equals("http") || scheme.equals("https");
    }

    /** Returns the host, with its port unless that is the default. */
    public String site() {
        boolean isDefault = scheme.isEmpty() ? port == HTTP_PORT || port == HTTPS_PORT : port == defaultPort(scheme);
        return isDefault || port == 0 ? host : host + ":" + port;
    }

    /** Returns the path without the session id, which changes on every visit. */
    public String stablePath() {
        return path.isEmpty() && isHttp() ? "/" : SESSION_IN_PATH.matcher(path).replaceAll("");
    }

    private static int defaultPort(String scheme) {
        return switch (scheme) {
            case "http", "ws" -> HTTP_PORT;
            case "https", "wss" -> HTTPS_PORT;
            default -> 0;
        };
    }
}
