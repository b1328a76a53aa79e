package dev.merlon.backup;

import dev.merlon.platform.embedded.PrivateFiles;
import dev.merlon.platform.embedded.StartupRefusal;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import tools.jackson.databind.json.JsonMapper;

/** Writes a backup as a ZIP file that only this user can read. It gets its name once it is whole and on the disk. */
final class BackupWriter implements AutoCloseable {
    private static final int BUFFER = 1 << 16;

    /** Writes a table's rows, and says how many there were. */
    interface Rows {
        long copyTo(OutputStream out) throws IOException, SQLException;
    }

    private final Path target;
    private final Path draft;
    private final FileChannel channel;
    private final ZipOutputStream zip;

    private BackupWriter(Path target, Path draft) throws IOException {
        this.target = target;
        this.draft = draft;
        this.channel = FileChannel.open(draft, StandardOpenOption.WRITE);
        this.zip = new ZipOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER));
        zip.setLevel(Deflater.BEST_SPEED);
    }

    static BackupWriter create(Path target) throws IOException {
        refuseToReplace(target);
        Path folder = target.getParent();
        if (folder == null || !Files.isDirectory(folder)) {
            throw new StartupRefusal("The folder " + folder + " does not exist.", "Make it, or name another file.");
        }
        // A temporary file is private from the start.
        Path draft = Files.createTempFile(folder, target.getFileName() + ".", ".partial");
        draft.toFile().deleteOnExit();
        return new BackupWriter(target, draft);
    }

    Manifest.Table add(String table, List<String> columns, Rows rows) throws IOException, SQLException {
        zip.putNextEntry(new ZipEntry(Manifest.entryOf(table)));
        MessageDigest digest = BackupFile.newDigest();
        OutputStream out = new BufferedOutputStream(new DigestOutputStream(zip, digest), BUFFER);
        long count = rows.copyTo(out);
        out.flush();
        return new Manifest.Table(table, columns, count, HexFormat.of().formatHex(digest.digest()));
    }

    void finish(Manifest manifest) throws IOException {
        zip.putNextEntry(new ZipEntry(Manifest.ENTRY));
        zip.write(JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsBytes(manifest));
        zip.finish();
        zip.flush();
        channel.force(true);
        zip.close();
        refuseToReplace(target);
        PrivateFiles.publish(draft, target);
    }

    @Override
    public void close() throws IOException {
        channel.close();
        Files.deleteIfExists(draft);
    }

    private static void refuseToReplace(Path target) {
        if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            throw new StartupRefusal(target + " exists, and a backup replaces nothing.", "Name a new file.");
        }
    }
}
