package dev.merlon.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.merlon.Merlon;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Merlon in a process of its own, which can be killed, and started again on the same port. */
public final class ServerProcess implements AutoCloseable {
    private final int port = freePort();
    private final Path log;
    private final ProcessBuilder command;
    private Process process;

    /** It keeps its log and its temporary files in the folder. */
    public ServerProcess(Path folder, Map<String, String> environment, String... javaOptions) throws IOException {
        log = Files.createDirectories(folder).resolve("log");
        List<String> java = new ArrayList<>();
        java.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        java.add("-Djava.io.tmpdir=" + folder);
        java.addAll(List.of(javaOptions));
        java.addAll(List.of("-cp", System.getProperty("java.class.path"), Merlon.class.getName()));
        command = new ProcessBuilder(java)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        command.environment().keySet().removeIf(name -> name.matches("(MERLON|SPRING|SERVER)_.*"));
        command.environment()
                .putAll(Map.of(
                        "SERVER_PORT", Integer.toString(port),
                        "MERLON_RATE_LIMIT", "0",
                        "MERLON_OUTBOUND_ALLOW", StandIn.ALLOWED,
                        "MERLON_MASTER_KEY", Server.MASTER_KEY,
                        "MERLON_OPERATOR_TOKEN", Server.OPERATOR_TOKEN));
        command.environment().putAll(environment);
    }

    public static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getAllByName("127.0.0.1")[0])) {
            return free.getLocalPort();
        }
    }

    public void start() throws IOException {
        process = command.start();
    }

    public void awaitReady() throws IOException {
        await().atMost(Duration.ofMinutes(10))
                .ignoreException(UncheckedIOException.class)
                .until(() -> !process.isAlive() || probe("readiness") == 200);
        assertThat(process.isAlive()).as(log()).isTrue();
    }

    /** The status of {@code readiness} or {@code liveness}. */
    public int probe(String name) {
        return operator().get("/actuator/health/" + name).status();
    }

    public Client operator() {
        return new Client(port, "localhost", Server.OPERATOR_TOKEN);
    }

    /** The admin of a new tenant. */
    public Client newTenant(String slug) {
        JsonNode made = operator()
                .post("/operator/tenants", Map.of("slug", slug, "hosts", List.of(slug + ".example")))
                .ok();
        return new Client(port, slug + ".example", made.get("token").asString());
    }

    /** The same caller, at this server. */
    public Client serving(Client caller) {
        return new Client(port, caller.host(), caller.token());
    }

    public String log() throws IOException {
        return Files.readString(log);
    }

    /** As {@code kill -9} does. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        if (process != null) {
            process.destroy();
            process.onExit().join();
        }
    }
}
