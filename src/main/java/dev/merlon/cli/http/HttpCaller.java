package dev.merlon.cli.http;

import dev.merlon.cli.output.Terminal;
import dev.merlon.cli.support.CliException;
import dev.merlon.cli.support.JsonValue;
import dev.merlon.cli.support.Texts;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;

/**
 * Calls one server, and tries again where that is safe. It follows no redirect, so the token goes to one address only.
 * It uses {@link HttpURLConnection}, which starts faster than {@code HttpClient} and can time out a stalled download.
 */
public final class HttpCaller {
    private static final Duration MAX_CONNECT_TIME = Duration.ofSeconds(15);
    private static final Duration MAX_BACK_OFF = Duration.ofSeconds(30);
    private static final Duration MAX_RETRY_AFTER = Duration.ofMinutes(2);
    private static final int MAX_ERROR_BYTES = 1 << 16;

    public interface ResponseReader<T> {
        T read(InputStream body) throws IOException;
    }

    private final ServerKind kind;
    private final ServerAddress server;
    private final String token;
    private final int retries;
    private final Duration timeout;
    private final Terminal terminal;

    public HttpCaller(
            ServerKind kind, ServerAddress server, String token, int retries, Duration timeout, Terminal terminal) {
        if (token.isEmpty()) {
            throw new CliException(kind.tokenVariable() + " is not set"
                    + (kind == ServerKind.MERLON
                            ? ". Note that CI systems give no secrets to a fork's pull request"
                            : ""));
        }
        if (!token.matches("\\p{Graph}+")) {
            throw new CliException(kind.tokenVariable() + " has a space or another character that no token has");
        }
        this.kind = kind;
        this.server = server;
        this.token = token;
        this.retries = retries;
        this.timeout = timeout;
        this.terminal = terminal;
    }

    /** Returns the response. If it is not as expected, something else has answered in the server's place. */
    public JsonValue call(ApiRequest request, Predicate<JsonValue> isExpected) {
        JsonValue response = JsonValue.parse(send(request, InputStream::readAllBytes));
        if (!isExpected.test(response)) {
            throw new CliException("the response from " + server.url() + " is not " + kind.product() + "'s; check "
                    + kind.addressSetting());
        }
        return response;
    }

    public static void pause(Duration duration) {
        try {
            Thread.sleep(duration.toMillis());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CliException("interrupted");
        }
    }

    public <T> T send(ApiRequest request, ResponseReader<T> reader) {
        for (int attempt = 0; ; attempt++) {
            try {
                return attempt(request, reader);
            } catch (AttemptFailure failure) {
                String message = String.valueOf(failure.getMessage());
                if (failure.outcome() == AttemptFailure.Outcome.UNKNOWN && !request.isRepeatable()) {
                    throw new CliException(
                            message + ". The request may have been carried out, so it is not sent again");
                }
                if (failure.outcome() == AttemptFailure.Outcome.FINAL || attempt >= retries) {
                    throw new CliException(message, failure.status());
                }
                if (failure.retryAfter().compareTo(MAX_RETRY_AFTER) > 0) {
                    throw new CliException(message + ". The server asks for a wait of "
                            + failure.retryAfter().toSeconds() + " seconds");
                }
                Duration wait = Collections.max(List.of(failure.retryAfter(), backOff(attempt)));
                terminal.warning(message + "; trying again in " + Math.round(wait.toMillis() / 1000.0) + " s");
                pause(wait);
            }
        }
    }

    /** Doubles from one second. The random part keeps jobs that failed together from all returning together. */
    private static Duration backOff(int attempt) {
        long millis = Math.min(1000L << Math.min(attempt, 10), MAX_BACK_OFF.toMillis());
        return Duration.ofMillis(millis - ThreadLocalRandom.current().nextLong(millis / 4));
    }

    private <T> T attempt(ApiRequest request, ResponseReader<T> reader) throws AttemptFailure {
        HttpURLConnection connection;
        try {
            connection = connect(request);
        } catch (IOException failure) {
            throw AttemptFailure.notConnected(server, failure);
        }
        try {
            if (request.body() != null) {
                writeBody(connection, request.body());
            }
            int status = connection.getResponseCode();
            if (status / 100 != 2) {
                throw AttemptFailure.ofResponse(kind, connection, status, errorOf(connection));
            }
            return reader.read(requireWhole(connection));
        } catch (IOException failure) {
            throw AttemptFailure.connectionLost(server, failure);
        } finally {
            connection.disconnect();
        }
    }

    private HttpURLConnection connect(ApiRequest request) throws IOException {
        HttpURLConnection connection = (HttpURLConnection)
                URI.create(server.url() + request.target()).toURL().openConnection();
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout((int) Math.min(MAX_CONNECT_TIME.toMillis(), timeout.toMillis()));
        connection.setReadTimeout((int) timeout.toMillis());
        connection.setRequestProperty(kind.tokenHeader(), kind.tokenPrefix() + token);
        connection.setRequestProperty("Accept", "*/*");
        connection.setRequestProperty("User-Agent", "merlon-cli");
        ApiRequest.Body body = request.body();
        if (body != null) {
            connection.setRequestMethod("POST");
            connection.setDoOutput(true);
            if (!request.idempotencyKey().isEmpty()) {
                connection.setRequestProperty("Idempotency-Key", request.idempotencyKey());
            }
            connection.setRequestProperty("Content-Type", body.contentType());
            // Streaming also keeps the JDK from silently sending a POST a second time.
            connection.setFixedLengthStreamingMode(body.length());
        }
        connection.connect();
        return connection;
    }

    /** A socket has no timeout for writing, so a timer ends a connection that the server has stopped reading. */
    private void writeBody(HttpURLConnection connection, ApiRequest.Body body) throws IOException {
        Timer timer = new Timer(true);
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        connection.disconnect();
                    }
                },
                timeout.toMillis());
        try (OutputStream out = connection.getOutputStream()) {
            body.writeTo(out);
        } finally {
            timer.cancel();
        }
    }

    /** The JDK notices a chunked response that is cut short, but not one that falls short of its stated length. */
    private static InputStream requireWhole(HttpURLConnection connection) throws IOException {
        return new FilterInputStream(connection.getInputStream()) {
            private long missing = connection.getContentLengthLong();

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int count = super.read(buffer, offset, length);
                if (count < 0 && missing > 0) {
                    throw new EOFException("the response was cut short");
                }
                missing -= Math.max(count, 0);
                return count;
            }
        };
    }

    private String errorOf(HttpURLConnection connection) throws IOException {
        InputStream stream = connection.getErrorStream();
        JsonValue body = stream == null ? JsonValue.MISSING : JsonValue.parse(stream.readNBytes(MAX_ERROR_BYTES));
        return Texts.join(
                "; reference ",
                body.text(kind.errorField()),
                body.get("context").text("reference"));
    }
}
