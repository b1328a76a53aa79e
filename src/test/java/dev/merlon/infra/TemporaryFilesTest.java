package dev.merlon.infra;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.merlon.testing.Client;
import dev.merlon.testing.Server;
import dev.merlon.testing.ServerProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;

class TemporaryFilesTest {
    /** Does only this step of a node's start. The first node shows that a real start does it. */
    static final class Cleaner {
        private Cleaner() {}

        public static void main(String[] arguments) {
            new TemporaryFiles().deleteAbandoned();
        }
    }

    @Test
    void aStartDeletesTheUploadsOfACrashedNodeAndKeepsThoseOfARunningOne(@TempDir Path folder) throws Exception {
        Path shared = Files.createDirectory(folder.resolve("shared"));
        Path ofFirstRelease = Files.createFile(shared.resolve("merlon-upload-123"));
        Files.setLastModifiedTime(ofFirstRelease, FileTime.fromMillis(0));
        Client tenant = Server.newTenant();
        try (ServerProcess first = node(folder.resolve("first"), shared);
                ServerProcess second = new ServerProcess(
                        folder.resolve("second"), Map.of(), ServerProcess.quickJava(shared, Cleaner.class))) {
            first.start().awaitReady();
            assertThat(uploadsIn(shared)).isEmpty();
            try (Socket upload = new Socket(
                    InetAddress.getLoopbackAddress(), first.serving(tenant).port())) {
                upload.getOutputStream()
                        .write(
                                ("POST /imports?repository=acme/shop HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n"
                                                + "Content-Length: 1000\r\n\r\n[")
                                        .formatted(tenant.host(), tenant.token())
                                        .getBytes(UTF_8));
                await().until(() -> !uploadsIn(shared).isEmpty());
                assertThat(second.start().awaitExit()).isZero();
                assertThat(uploadsIn(shared)).hasSize(1);
                first.kill();
            }
            assertThat(uploadsIn(shared)).hasSize(1);

            assertThat(second.start().awaitExit()).isZero();

            assertThat(uploadsIn(shared)).isEmpty();
        }
    }

    private static ServerProcess node(Path folder, Path temporary) throws IOException {
        JdbcConnectionDetails database = Server.shared().bean(JdbcConnectionDetails.class);
        return ServerProcess.quick(
                folder,
                ServerProcess.database(database.getJdbcUrl(), database.getUsername(), database.getPassword()),
                "-Dserver.tomcat.connection-timeout=10m",
                "-Djava.io.tmpdir=" + temporary);
    }

    private static List<Path> uploadsIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.getFileName().toString().startsWith("merlon-upload-"))
                    .toList();
        }
    }
}
