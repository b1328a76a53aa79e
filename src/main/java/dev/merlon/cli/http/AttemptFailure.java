package dev.merlon.cli.http;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.cli.support.Texts;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;

/** Why one attempt at a request failed, and whether another could help. */
final class AttemptFailure extends Exception {
    enum Outcome {
        /** Another attempt would fail in the same way. */
        FINAL,
        /** The server did not carry out the request, and may do so later. */
        NOT_DONE,
        /** The server may have carried out the request. */
        UNKNOWN
    }

    private final Outcome outcome;
    private final Duration retryAfter;
    private final int status;

    private AttemptFailure(String message, Outcome outcome, Duration retryAfter, int status) {
        super(message);
        this.status = status;
        this.outcome = outcome;
        this.retryAfter = retryAfter;
    }

    static AttemptFailure notConnected(ServerAddress server, IOException cause) {
        boolean isCertificateProblem = cause.getCause() instanceof CertificateException;
        String reason = cause instanceof UnknownHostException ? "its host name is unknown" : describe(cause);
        return new AttemptFailure(
                "cannot connect to " + server.url() + ": " + reason,
                isCertificateProblem ? Outcome.FINAL : Outcome.NOT_DONE,
                Duration.ZERO,
                0);
    }

    static AttemptFailure connectionLost(ServerAddress server, IOException cause) {
        return new AttemptFailure(
                "the connection to " + server.url() + " was lost: " + describe(cause),
                Outcome.UNKNOWN,
                Duration.ZERO,
                0);
    }

    /** @param error the message in the response, or an empty string if the response is not the server's own */
    static AttemptFailure ofResponse(ServerKind kind, HttpURLConnection response, int status, String error) {
        Outcome outcome = switch (status) {
            case 429 -> Outcome.NOT_DONE;
            // A proxy may give up on a request that it has already passed on.
            case 503 -> error.isEmpty() ? Outcome.UNKNOWN : Outcome.NOT_DONE;
            case 408, 502, 504 -> Outcome.UNKNOWN;
            default -> Outcome.FINAL;
        };
        String message;
        if (status / 100 == 3) {
            message = "the server redirects to " + response.getHeaderField("Location")
                    + ", and the token is never sent on; set " + kind.addressSetting() + " to the server's own address";
        } else if (status == 401) {
            message = Texts.firstOf(error, "the token was rejected") + "; check " + kind.tokenVariable()
                    + ", and the host in " + kind.addressSetting();
        } else if (kind != ServerKind.MERLON) {
            message = kind.product() + " did not answer " + response.getURL().getPath() + ": "
                    + Texts.firstOf(error, "check " + kind.addressSetting() + " and what the token may read");
        } else {
            message = Texts.firstOf(error, "the response is not from Merlon; check MERLON_URL and any proxy");
        }
        return new AttemptFailure(message + " (HTTP " + status + ")", outcome, retryAfter(response), status);
    }

    /** Returns 0 if there was no response. */
    int status() {
        return status;
    }

    Outcome outcome() {
        return outcome;
    }

    /** Returns how long the server asked the client to wait, or zero. */
    Duration retryAfter() {
        return retryAfter;
    }

    /** The header is a number of seconds, or a date. */
    private static Duration retryAfter(HttpURLConnection response) {
        int seconds = response.getHeaderFieldInt("Retry-After", -1);
        if (seconds >= 0) {
            return Duration.ofSeconds(seconds);
        }
        long date = response.getHeaderFieldDate("Retry-After", 0);
        return Duration.ofMillis(Math.max(0, date - System.currentTimeMillis()));
    }

    private static String describe(IOException cause) {
        return requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    }
}
