package dev.merlon.cli.migrate;

import dev.merlon.cli.support.JsonValue;
import dev.merlon.cli.support.TempFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;

/** Keeps findings in a temporary file until they are sent, so that a large project need not fit in memory. */
final class FindingSpool implements Closeable {
    /** Where one finding's JSON is. */
    record Entry(long offset, int length) {}

    private final TempFile file = TempFile.create();
    private final RandomAccessFile content = new RandomAccessFile(file.path().toFile(), "rw");
    private long size;

    FindingSpool() throws IOException {}

    Entry add(JsonValue finding) throws IOException {
        byte[] json = finding.toBytes();
        content.seek(size);
        content.write(json);
        size += json.length;
        return new Entry(size - json.length, json.length);
    }

    JsonValue read(Entry entry) throws IOException {
        byte[] json = new byte[entry.length];
        content.seek(entry.offset);
        content.readFully(json);
        return JsonValue.parse(json);
    }

    /** Lets the next findings overwrite the earlier ones. */
    void clear() {
        size = 0;
    }

    @Override
    public void close() throws IOException {
        content.close();
        file.close();
    }
}
