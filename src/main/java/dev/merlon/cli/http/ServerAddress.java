package dev.merlon.cli.http;

import dev.merlon.cli.support.CliException;
import java.net.URI;
import java.net.URISyntaxException;

/** The server's URL, without a slash at its end. */
public record ServerAddress(String url) {
    /** No message quotes the value, since a malformed URL may hold a password. */
    public static ServerAddress parse(ServerKind kind, String value) {
        if (value.isEmpty()) {
            throw new CliException(kind.addressSetting() + " is not set; set it to the server's address, such as "
                    + kind.exampleUrl());
        }
        if (!isPlainHttpUrl(value)) {
            throw new CliException(kind.addressSetting() + " must be an http or https address such as "
                    + kind.exampleUrl() + ", with no user name, password or query");
        }
        return new ServerAddress(value.replaceFirst("/+$", ""));
    }

    /** The server's own links may not work for the user: behind a proxy, it may not know its public address. */
    public String linkToFinding(String id) {
        return url + "/app/findings/" + id;
    }

    private static boolean isPlainHttpUrl(String value) {
        try {
            URI uri = new URI(value);
            return ("http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme()))
                    && uri.getRawAuthority() != null
                    && !uri.getRawAuthority().contains("@")
                    && uri.getPort() <= 65_535
                    && uri.getRawQuery() == null
                    && uri.getRawFragment() == null;
        } catch (URISyntaxException malformed) {
            return false;
        }
    }
}
