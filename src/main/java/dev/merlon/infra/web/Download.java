package dev.merlon.infra.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.merlon.infra.errors.IncompleteDownloadException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;

/**
 * Sends a response as a file to save. The headers are set only when the file is opened, so a failure before that is an
 * ordinary error response. A failure after the first bytes drops the connection, so the file cannot pass for complete.
 *
 * <pre>{@code
 * new Download(response, format.contentType, format.fileName)
 *         .send(file -> sboms.export(source, format, file::openBytes));
 * }</pre>
 */
public final class Download {
    private static final Logger LOG = LoggerFactory.getLogger(Download.class);

    private final HttpServletResponse response;
    private final String contentType;
    private final String fileName;

    public Download(HttpServletResponse response, String contentType, String fileName) {
        this.response = response;
        this.contentType = contentType;
        this.fileName = fileName;
    }

    /** Runs the export, which opens this download and writes to it. */
    public void send(Consumer<Download> export) {
        try {
            export.accept(this);
        } catch (UncheckedIOException failure) {
            if (!response.isCommitted()) {
                throw failure;
            }
            LOG.debug("A download could not be delivered", failure);
            throw new IncompleteDownloadException();
        }
    }

    public void sendBytes(byte[] content) {
        send(file -> {
            try {
                file.openBytes(content.length).write(content);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
    }

    public OutputStream openBytes(long length) throws IOException {
        response.setContentLengthLong(length);
        return open();
    }

    /** Opens a UTF-8 file of unknown length. The caller flushes it. */
    public Writer openText() throws IOException {
        return new OutputStreamWriter(open(), UTF_8);
    }

    private OutputStream open() throws IOException {
        response.setContentType(contentType);
        response.setHeader(
                HttpHeaders.CONTENT_DISPOSITION,
                ContentDisposition.attachment().filename(fileName).build().toString());
        return response.getOutputStream();
    }
}
