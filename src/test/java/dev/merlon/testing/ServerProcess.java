package dev.merlon.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.Merlon;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** Launches a server in a process of its own, which can be signalled, killed, and started again on the same port. */
public final class ServerProcess implements AutoCloseable {
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** For a JVM that lives for seconds: no optimising compiler, no GC threads, and no check of its own classes. */
    private static final List<String> QUICK_START = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xms128m",
            "-XX:MetaspaceSize=256m",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
            "-XX:-PrintWarnings");

    private final int port = freePort();
    private final Path folder;
    private final ProcessBuilder builder;
    private Process process;

    /** Prepares Merlon from the test class path. It keeps its logs and temporary files in the folder. */
    public ServerProcess(Path folder, Map<String, String> environment, String... javaOptions) throws IOException {
        this(folder, environment, java(folder, Merlon.class, javaOptions));
    }

    /** Like the constructor, for a test that is not about the server's speed or memory. */
    public static ServerProcess quick(Path folder, Map<String, String> environment, String... javaOptions)
            throws IOException {
        return new ServerProcess(folder, environment, quickJava(folder, Merlon.class, javaOptions));
    }

    /** Prepares any command. The environment overrides the tests' defaults, and an empty value turns one off. */
    public ServerProcess(Path folder, Map<String, String> environment, List<String> command) throws IOException {
        this.folder = Files.createDirectories(folder);
        builder = new ProcessBuilder(command)
                .redirectOutput(Redirect.appendTo(folder.resolve("log").toFile()))
                .redirectError(Redirect.appendTo(folder.resolve("errors").toFile()));
        builder.environment().keySet().removeIf(name -> name.matches("(MERLON|SPRING|SERVER|LOGGING)_.*"));
        builder.environment()
                .putAll(Map.of(
                        "SERVER_PORT", Integer.toString(port),
                        "MERLON_RATE_LIMIT", "0",
                        "MERLON_OUTBOUND_ALLOW", StandIn.ALLOWED,
                        "MERLON_MASTER_KEY", Server.MASTER_KEY,
                        "MERLON_OPERATOR_TOKEN", Server.OPERATOR_TOKEN));
        builder.environment().putAll(environment);
    }

    /** Returns the command that runs a main class from the test class path. */
    public static List<String> java(Path temporaryFolder, Class<?> main, String... options) {
        List<String> command = new ArrayList<>(List.of(JAVA, "-Djava.io.tmpdir=" + temporaryFolder));
        command.addAll(List.of(options));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        return command;
    }

    public static List<String> quickJava(Path temporaryFolder, Class<?> main, String... options) {
        return java(
                temporaryFolder,
                main,
                Stream.concat(QUICK_START.stream(), Stream.of(options)).toArray(String[]::new));
    }

    /** Returns the environment variables that select an external database. */
    public static Map<String, String> database(String url, String username, String password) {
        return Map.of(
                "SPRING_DATASOURCE_URL",
                url,
                "SPRING_DATASOURCE_USERNAME",
                username,
                "SPRING_DATASOURCE_PASSWORD",
                password);
    }

    public static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getAllByName("127.0.0.1")[0])) {
            return free.getLocalPort();
        }
    }

    public ServerProcess start() throws IOException {
        process = builder.start();
        return this;
    }

    public Process process() {
        return process;
    }

    public ServerProcess awaitReady() throws IOException {
        return await(Duration.ofMillis(100), () -> probe("readiness") == 200);
    }

    /** Waits for a condition, and fails with the log if the process ends first. */
    public ServerProcess await(Duration pollInterval, Callable<Boolean> condition) throws IOException {
        Awaitility.await()
                .atMost(Duration.ofMinutes(10))
                .pollInterval(pollInterval)
                .ignoreException(UncheckedIOException.class)
                .until(() -> !process.isAlive() || condition.call());
        assertThat(process.isAlive()).as(log()).isTrue();
        return this;
    }

    public ServerProcess awaitLog(String text) throws IOException {
        return await(Duration.ofMillis(50), () -> log().contains(text));
    }

    public int awaitExit() throws InterruptedException {
        assertThat(process.waitFor(3, TimeUnit.MINUTES)).isTrue();
        return process.exitValue();
    }

    /** The status of {@code readiness} or {@code liveness}. */
    public int probe(String name) {
        return operator().get("/actuator/health/" + name).status();
    }

    public Client operator() {
        return new Client(port, "localhost", Server.OPERATOR_TOKEN);
    }

    /** Returns a client with the same host name and token that calls this server. */
    public Client serving(Client caller) {
        return new Client(port, caller.host(), caller.token());
    }

    public String log() throws IOException {
        return Files.readString(folder.resolve("log")) + Files.readString(folder.resolve("errors"));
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
