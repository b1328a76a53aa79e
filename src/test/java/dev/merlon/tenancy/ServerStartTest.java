package dev.merlon.tenancy;

import static dev.merlon.testing.Client.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import dev.merlon.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ServerStartTest {
    @TempDir
    Path parent;

    @ParameterizedTest
    @CsvSource({
        "merlon.master-key=YW5vdGhlciBmYWtlIG1hc3RlciBrZXksIDMyIGxvbmc=, not the one that this database was made with",
        "merlon.master-key=, MERLON_MASTER_KEY is required",
        "merlon.operator-token=, MERLON_OPERATOR_TOKEN is required",
        "merlon.limits.concurrent-imports=0, must be 1 or more"
    })
    void aBadSettingStopsTheStart(String setting, String complaint) {
        assertThatThrownBy(() -> Server.secondNode(setting).close()).rootCause().hasMessageContaining(complaint);
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void theFirstStartIsUsableAsPrintedAndItsKeyIsNeverReplaced() throws Exception {
        Path data = parent.resolve("it's data");
        try (ServerProcess server = server(data)) {
            String log = server.start().awaitLog("/findings'").log();
            List<String> commands =
                    log.lines().filter(line -> line.startsWith("  curl ")).toList();
            assertThat(commands).as(log).hasSize(2);
            assertThat(run(commands.get(0)).at("/import/counts/new").asInt())
                    .isPositive()
                    .isEqualTo(run(commands.get(1)).get("numItems").asInt());
            for (String secret : List.of("admin-token", "operator-token", "master-key")) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data.resolve(secret))))
                        .isEqualTo("rw-------");
                assertThat(server.log())
                        .doesNotContain(Files.readString(data.resolve(secret)).strip());
            }
            Client admin = server.operator()
                    .atHost("127.0.0.1")
                    .withToken(Files.readString(data.resolve("admin-token")).strip());
            Client operator = admin.withToken(
                    Files.readString(data.resolve("operator-token")).strip());
            assertThat(texts(operator.all("/operator/tenants", "tenants"), "slug"))
                    .containsExactly("default");
            assertLimitsComeFromTheEnvironment(admin);
        }

        Files.delete(data.resolve("master-key"));

        try (ServerProcess server = server(data)) {
            server.start().awaitExit();
            assertThat(server.log()).contains("master key that this database was made with is missing");
        }
        assertThat(data.resolve("master-key")).doesNotExist();
    }

    private static void assertLimitsComeFromTheEnvironment(Client admin) {
        admin.post("/admin/repositories", " ".repeat(2000)).refused(413, "1024", "MERLON_LIMITS_JSON_BODY");
        admin.post("/admin/repositories", "{\"x\":" + "[".repeat(40)).refused(400, "nested");
        admin.upload("repository=a/b", new byte[70_000]).refused(413, "65536", "MERLON_LIMITS_UPLOAD");
        admin.upload("repository=a/b", Sarif.of(Hit.distinct(11)).bytes()).refused(413, "MERLON_LIMITS_RESULTS");
        admin.post(
                        "/sast/findings/allowlist",
                        Map.of("allowlistReason", "x", "allowlistType", "AI", "findingIds", List.of("1", "2")))
                .refused(413, "MERLON_LIMITS_BULK_IDS");
        assertThat(IntStream.range(0, 200).anyMatch(n -> admin.get("/none").status() == 429))
                .isTrue();
    }

    /** The server gets no key and no operator token, so that it generates them. */
    private ServerProcess server(Path data) throws IOException {
        Map<String, String> environment = Map.of(
                "MERLON_MASTER_KEY",
                "",
                "MERLON_OPERATOR_TOKEN",
                "",
                "MERLON_DATA_DIR",
                data.toString(),
                "MERLON_RATE_LIMIT",
                "3",
                "MERLON_LIMITS_JSON_BODY",
                "1KB",
                "MERLON_LIMITS_UPLOAD",
                "64KB",
                "MERLON_LIMITS_RESULTS",
                "10",
                "MERLON_LIMITS_NESTING",
                "30",
                "MERLON_LIMITS_BULK_IDS",
                "1");
        return ServerProcess.quick(parent, environment);
    }

    private static JsonNode run(String command) throws IOException {
        Process shell = new ProcessBuilder("sh", "-c", command + " --silent --noproxy '*'").start();
        return JsonMapper.shared().readTree(shell.getInputStream().readAllBytes());
    }
}
