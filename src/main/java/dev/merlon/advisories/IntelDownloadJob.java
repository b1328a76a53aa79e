package dev.merlon.advisories;

import static java.util.Objects.requireNonNullElse;

import com.github.kagkarlsson.scheduler.task.Task;
import com.google.common.io.ByteStreams;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.outbound.GuardedHttpClient;
import dev.merlon.infra.outbound.OutboundRequest;
import dev.merlon.infra.outbound.ResponseStream;
import dev.merlon.infra.web.request.Upload;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;

/** Downloads each source daily, if that is enabled. A failed download changes nothing and is retried in an hour. */
@Component
class IntelDownloadJob {
    private static final Logger LOG = LoggerFactory.getLogger(IntelDownloadJob.class);

    /** Just under a day, so that the hourly check downloads every 24 hours and not every 25. */
    private static final Duration MAX_AGE = Duration.ofMinutes(23 * 60 + 30);

    private static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final int MAX_BYTES = 256 << 20;

    private final IntelSettings settings;
    private final ThreatIntelService intel;
    private final GuardedHttpClient http;
    private final Clock clock;

    IntelDownloadJob(IntelSettings settings, ThreatIntelService intel, GuardedHttpClient http, Clock clock) {
        this.settings = settings;
        this.intel = intel;
        this.http = http;
        this.clock = clock;
    }

    @Bean
    Task<Void> downloadIntelligence(DownloadSwitch downloads) {
        return downloads.hourlyTask(DownloadSwitch.INTEL_JOB, this::refreshStale);
    }

    void refreshStale() {
        for (IntelSource source : IntelSource.values()) {
            settings.url(source).filter(url -> isStale(source)).ifPresent(url -> refresh(source, url));
        }
    }

    private boolean isStale(IntelSource source) {
        Instant loaded = intel.status(source).loadedAt();
        return loaded == null || loaded.plus(MAX_AGE).isBefore(clock.instant());
    }

    private void refresh(IntelSource source, URI url) {
        try (Upload copy = new Upload(Files.createTempFile("merlon-intel-", ""))) {
            download(url, copy.file());
            intel.load(source, copy.file());
        } catch (IOException | MerlonException failure) {
            String cause = requireNonNullElse(failure.getMessage(), "the file is cut short");
            LOG.warn("The download of {} failed: {}", source, cause);
            intel.recordDownloadError(source, cause.replace('\0', '?'));
        }
    }

    private void download(URI url, Path file) throws IOException {
        try (ResponseStream response = http.open(
                OutboundRequest.get(url).followRedirects().timeout(TIMEOUT).maxResponseSize(MAX_BYTES))) {
            int status = response.head().status();
            if (status != 200) {
                throw new IOException(response.head().url().getHost() + " answered with status " + status);
            }
            InputStream content = new BufferedInputStream(response);
            content.mark(2);
            byte[] magic = content.readNBytes(2);
            content.reset();
            if (GzipCompressorInputStream.matches(magic, magic.length)) {
                content = GzipCompressorInputStream.builder()
                        .setInputStream(content)
                        .setDecompressConcatenated(true)
                        .get();
            }
            try (OutputStream out = Files.newOutputStream(file)) {
                if (ByteStreams.limit(content, MAX_BYTES + 1L).transferTo(out) > MAX_BYTES) {
                    throw new IOException("the file is larger than " + MAX_BYTES + " bytes after decompression");
                }
            }
        }
    }
}
