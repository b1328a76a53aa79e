package dev.merlon.infra.embedded;

import static dev.merlon.infra.embedded.Fixtures.addNote;
import static dev.merlon.infra.embedded.Fixtures.home;
import static dev.merlon.infra.embedded.Fixtures.namesIn;
import static dev.merlon.infra.embedded.Fixtures.notes;
import static dev.merlon.infra.embedded.Fixtures.postmaster;
import static dev.merlon.infra.embedded.Fixtures.processes;
import static dev.merlon.infra.embedded.Fixtures.run;
import static dev.merlon.infra.embedded.Fixtures.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.merlon.infra.errors.StartupException;
import dev.merlon.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Starts, signals and kills real JVMs. Each leads a process group of its own, as a command in a terminal does. */
@EnabledOnOs(OS.LINUX)
class ServerLifecycleTest {
    /** Short, so that a test can catch a start in the middle of a step. */
    private static final Duration POLL_INTERVAL = Duration.ofMillis(10);

    @TempDir
    static Path parent;

    private static Path data;

    private final List<ServerProcess> started = new ArrayList<>();

    @BeforeAll
    static void createTheDatabase() {
        data = parent.resolve("data folder");
        try (DataFolder folder = DataFolder.open(data);
                EmbeddedPostgres postgres = EmbeddedPostgres.start(folder)) {
            addNote(sql(postgres), "first");
        }
    }

    @AfterEach
    void leaveNothingRunning() throws Exception {
        started.forEach(ServerProcess::kill);
        new PostgresProcesses(home(data).toRealPath()).terminateAll();
    }

    @Test
    void ctrlCStopsPostgresOnlyAfterItsLastUser() throws Exception {
        ServerProcess server = launch(data).awaitLog(TinyServer.READY);

        run("sh", "-c", "kill -INT -" + server.process().pid());

        assertThat(server.awaitExit()).isEqualTo(130);
        assertThat(server.log())
                .containsSubsequence(TinyServer.LAST_QUERY, "Shutdown completed", "Embedded PostgreSQL stopped");
        assertThat(processes(data)).isEmpty();
    }

    @Test
    void rejectedStartStopsPostgresAndPrintsNoStackTrace() throws Exception {
        ServerProcess server = launch(data, "--refuse");

        assertThat(server.awaitExit()).isEqualTo(1);
        assertThat(server.log())
                .containsSubsequence("Description:", "The key is wrong.", "Action:", "Use the right key.")
                .doesNotContain("\tat ");
        assertThat(processes(data)).isEmpty();
    }

    @Test
    void secondServerIsRejectedAndHarmsNothing() throws Exception {
        try (DataFolder folder = DataFolder.open(data);
                EmbeddedPostgres first = EmbeddedPostgres.start(folder)) {
            ProcessHandle postmaster = postmaster(data);
            // A failed attempt within this JVM must not release the lock that keeps other JVMs out.
            assertThatThrownBy(() -> DataFolder.open(data)).isInstanceOf(StartupException.class);

            ServerProcess second = launch(data);

            assertThat(second.awaitExit()).isEqualTo(1);
            assertThat(second.log()).contains("is in use by another Merlon server");
            assertThat(postmaster(data)).isEqualTo(postmaster);
            assertThat(notes(first)).contains("first");
        }
    }

    @Test
    void serverOrphanedByAKilledJvmIsReplaced() throws Exception {
        launch(data, "--note=orphaned").awaitLog(TinyServer.READY).kill();
        assertThat(processes(data)).isNotEmpty();

        assertThat(notesAfterRestart(data)).contains("orphaned");
    }

    @Test
    void folderMovedFromUnderItsOrphanedServerWorks() throws Exception {
        launch(data, "--note=moved").awaitLog(TinyServer.READY).kill();
        ProcessHandle orphan = postmaster(data);

        data = Files.move(data, parent.resolve("moved folder"));

        assertThat(notesAfterRestart(data)).contains("moved");
        waitUntil(() -> orphan.info().command().isEmpty());
    }

    @Test
    void commitSurvivesTheKillOfBothJvmAndPostgres() throws Exception {
        launch(data, "--note=crashed").awaitLog(TinyServer.READY).kill();
        postmaster(data).destroyForcibly();

        assertThat(notesAfterRestart(data)).contains("crashed");
    }

    @Test
    void firstStartKilledWhileUnpackingAndAgainDuringInitdbRecovers() throws Exception {
        Path fresh = parent.resolve("fresh");
        launch(fresh).await(POLL_INTERVAL, () -> hasDraft(fresh, "binaries")).kill();
        assertThat(hasDraft(fresh, "binaries")).isTrue();
        launch(fresh)
                .await(POLL_INTERVAL, () -> Files.exists(home(fresh).resolve("cluster.draft/global/pg_control")))
                .kill();
        assertThat(hasDraft(fresh, "cluster")).isTrue();

        ServerProcess server = launch(fresh, "--note=recovered").awaitLog(TinyServer.READY);
        server.process().getOutputStream().close();

        assertThat(server.awaitExit()).isZero();
        assertThat(server.log()).contains(TinyServer.READY + "[recovered]");
        assertThat(hasDraft(fresh, "")).isFalse();
        assertThat(processes(fresh)).isEmpty();
    }

    private ServerProcess launch(Path folder, String... arguments) throws IOException {
        // A build that runs in the background ignores SIGINT, and its children would inherit that.
        List<String> command = new ArrayList<>(List.of("setsid", "env", "--default-signal=INT"));
        command.addAll(ServerProcess.quickJava(parent, TinyServer.class, "-Xmx128m"));
        command.addAll(List.of(arguments));
        // Every scenario runs with the settings of a user who also works with another PostgreSQL.
        Map<String, String> environment = Map.of(
                "MERLON_DATA_DIR",
                folder.toString(),
                "PGDATA",
                parent.resolve("elsewhere").toString(),
                "PGPORT",
                "none",
                "PGDATESTYLE",
                "nonsense",
                "PGCLIENTENCODING",
                "nonsense",
                "PGOPTIONS",
                "-c nonsense=1");
        ServerProcess server = new ServerProcess(Files.createTempDirectory(parent, "jvm"), environment, command);
        started.add(server.start());
        return server;
    }

    private static List<String> notesAfterRestart(Path location) {
        try (DataFolder folder = DataFolder.open(location);
                EmbeddedPostgres postgres = EmbeddedPostgres.start(folder)) {
            return notes(postgres);
        }
    }

    private static boolean hasDraft(Path folder, String prefix) throws IOException {
        return Files.exists(home(folder))
                && namesIn(home(folder)).stream().anyMatch(name -> name.startsWith(prefix) && name.endsWith(".draft"));
    }

    private static void waitUntil(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(2)).pollInterval(POLL_INTERVAL).until(condition);
    }
}
