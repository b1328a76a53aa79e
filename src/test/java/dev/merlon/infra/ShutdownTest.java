package dev.merlon.infra;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import dev.merlon.testing.ServerProcess;
import dev.merlon.testing.TestResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Tests both the shutdown and the JSON log with one process, since starting one is slow. */
@EnabledOnOs({OS.LINUX, OS.MAC})
class ShutdownTest {
    @TempDir
    Path folder;

    private ServerProcess server;

    @AfterEach
    void stopServer() {
        server.close();
    }

    @Test
    void sigtermFinishesWhatHasBegunAndTheLogTellsOfIt() throws Exception {
        Client admin = launch();
        Client operator = admin.withToken(Server.OPERATOR_TOKEN);
        admin.imports("repository=acme/shop", Sarif.of(Hit.distinct(1)));
        String signed = URI.create(
                        admin.get("/sast/findings/" + admin.ids("").get(0)).okString("/presignedUrl"))
                .getPath();
        admin.withToken(null).get(signed).ok();
        CompletableFuture<TestResponse> held = CompletableFuture.supplyAsync(() -> admin.send(
                "GET", "/events?wait=30&repository=said-by-a-caller", new byte[0], "X-Request-Id", "held-1"));
        byte[] report = Sarif.of(Hit.distinct(500)).bytes();

        try (Connection blocker = startJobThatWaits();
                Socket importing = new Socket(InetAddress.getLoopbackAddress(), admin.port())) {
            OutputStream upload = importing.getOutputStream();
            upload.write(String.join(
                            "\r\n",
                            "POST /imports?repository=acme/late HTTP/1.0",
                            "Host: localhost",
                            "Authorization: Bearer " + admin.token(),
                            "Content-Length: " + report.length,
                            "\r\n")
                    .getBytes(UTF_8));
            upload.write(report, 0, 100);
            await().untilAsserted(() -> assertThat(
                            operator.get("/actuator/prometheus").text())
                    .contains("merlon_events_held 1.0", "merlon_jobs_running{task=\"reassign-findings\"} 1.0"));

            server.process().destroy();

            await().until(() -> admin.get("/actuator/health/readiness").status() == 503);
            assertThat(admin.get("/actuator/health/liveness").status()).isEqualTo(200);
            assertThat(held.get(10, TimeUnit.SECONDS).ok().get("events")).isEmpty();
            await().until(() -> isClosed(admin.port()));
            upload.write(report, 100, report.length - 100);
            assertThat(new String(importing.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 200")
                    .contains("\"new\":500");

            assertThat(server.process().waitFor(1500, TimeUnit.MILLISECONDS)).isFalse();
            assertThat(folder.resolve("log")).content().doesNotContain("stopped");
            blocker.abort(Runnable::run);
        }

        assertThat(server.process().waitFor(20, TimeUnit.SECONDS)).isTrue();
        List<JsonNode> entries = entries();
        assertThat(Client.texts(entries, "message"))
                .endsWith("Answered", "Jobs have stopped", "Embedded PostgreSQL stopped");
        assertThat(Client.texts(entries, "log/level")).as("%s", entries).containsOnly("INFO");
        assertThat(entries)
                .filteredOn(entry -> entry.path("requestId").asString().equals("held-1"))
                .singleElement()
                .satisfies(entry -> {
                    assertThat(entry.get("route").asString()).isEqualTo("/events");
                    assertThat(entry.get("status").asInt()).isEqualTo(200);
                    assertThat(entry.propertyNames()).contains("tenant", "serviceAccount", "millis", "peer");
                });
        assertThat(server.log())
                .contains("/signed/")
                .doesNotContain(
                        admin.token(), operator.token(), signed.substring(signed.lastIndexOf('/')), "said-by-a-caller");
    }

    private Client launch() throws IOException {
        Map<String, String> environment = Map.of(
                "MERLON_DATA_DIR",
                folder.resolve("data").toString(),
                "MERLON_SHUTDOWN_DELAY",
                "2",
                "MERLON_ACCESS_LOG",
                "true",
                "LOGGING_STRUCTURED_FORMAT_CONSOLE",
                "ecs");
        server = ServerProcess.quick(folder, environment);
        server.start().awaitLog("is ready at").awaitReady();
        return server.operator()
                .withToken(Files.readString(folder.resolve("data/admin-token")).strip());
    }

    /** Starts a job that waits for a subject's lock. The returned connection holds that lock until it is closed. */
    private Connection startJobThatWaits() throws IOException, SQLException {
        String address = server.log().replaceAll("(?s).*PostgreSQL started on (\\S+).*", "$1");
        Connection database = DriverManager.getConnection(
                "jdbc:postgresql://" + address + "/merlon",
                "merlon",
                Files.readString(folder.resolve("data/database-password")).strip());
        try (Statement statement = database.createStatement()) {
            statement.execute("select pg_advisory_lock(hashtextextended(id::text || id::text, 0)) from tenant");
            statement.execute("""
                    insert into scheduled_tasks (task_name, task_instance, execution_time, picked, version)
                    select 'reassign-findings', id || ' test ' || id, now(), false, 1 from tenant""");
        }
        return database;
    }

    private List<JsonNode> entries() throws IOException {
        return Files.readAllLines(folder.resolve("log")).stream()
                .map(JsonMapper.shared()::readTree)
                .toList();
    }

    private static boolean isClosed(int port) {
        try {
            new Socket(InetAddress.getLoopbackAddress(), port).close();
            return false;
        } catch (IOException refused) {
            return true;
        }
    }
}
