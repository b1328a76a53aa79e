package dev.merlon.advisories.osv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.github.kagkarlsson.scheduler.task.Task;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.merlon.advisories.DownloadSwitch;
import dev.merlon.advisories.IntelSettings;
import dev.merlon.infra.TemporaryFiles;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.outbound.GuardedHttpClient;
import dev.merlon.infra.outbound.OutboundRequest;
import dev.merlon.infra.outbound.ResponseStream;
import dev.merlon.infra.sql.BatchBuffer;
import dev.merlon.infra.web.request.Upload;
import dev.merlon.parsers.input.Text;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.net.URI;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.lang3.compare.ComparableUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.util.UriUtils;

/**
 * Follows OSV's export every hour, if downloads are enabled. It compares the export's index with the store, and fetches
 * the records that are missing or newer. What it asks for never depends on a tenant's packages.
 */
@Component
class OsvDownloadJob {
    private static final Logger LOG = LoggerFactory.getLogger(OsvDownloadJob.class);

    /** A record may reach the export some time after its own date, so the index is read this much further back. */
    private static final Duration OVERLAP = Duration.ofDays(7);

    /** If more records of one ecosystem have changed, its zip is fetched instead. */
    private static final int MAX_SINGLE_RECORDS = 500;

    private static final int LINES_PER_BATCH = 10_000;
    private static final long MAX_INDEX_BYTES = 512L << 20;
    private static final long MAX_ZIP_BYTES = 4L << 30;
    private static final Duration TIMEOUT = Duration.ofMinutes(30);
    private static final Duration RECORD_TIMEOUT = Duration.ofMinutes(1);

    private final IntelSettings settings;
    private final OsvLoader loader;
    private final OsvWriteRepository records;
    private final OsvStatusRepository status;
    private final GuardedHttpClient http;
    private final Clock clock;

    OsvDownloadJob(
            IntelSettings settings,
            OsvLoader loader,
            OsvWriteRepository records,
            OsvStatusRepository status,
            GuardedHttpClient http,
            Clock clock) {
        this.settings = settings;
        this.loader = loader;
        this.records = records;
        this.status = status;
        this.http = http;
        this.clock = clock;
    }

    @Bean
    Task<Void> downloadAdvisories(DownloadSwitch downloads) {
        return downloads.hourlyTask(DownloadSwitch.OSV_JOB, this::follow);
    }

    void follow() {
        settings.osvExport().ifPresent(export -> new Run(export).run());
    }

    /** One pass. A failure leaves out only its own file, and the next pass reads the index from the same point. */
    private final class Run {
        private final String export;
        private final List<String> failures = new ArrayList<>();

        Run(String export) {
            this.export = export;
        }

        void run() {
            Instant since =
                    status.findFollowedUntil().map(time -> time.minus(OVERLAP)).orElse(Instant.MIN);
            attempt(() -> {
                ListMultimap<String, OsvIndex.Line> outdated = ArrayListMultimap.create();
                Instant newest = readIndex(since, outdated);
                List<String> zips = outdated.keySet().stream()
                        .filter(folder -> outdated.get(folder).size() > MAX_SINGLE_RECORDS)
                        .sorted()
                        .toList();
                zips.forEach(folder -> attempt(() -> loadZip(folder)));
                if (!zips.isEmpty()) {
                    // A zip may be older than the index.
                    outdated.clear();
                    newest = readIndex(since, outdated);
                }
                outdated.asMap().forEach((folder, lines) -> attempt(() -> loadRecords(folder, lines)));
                if (failures.isEmpty()) {
                    status.recordCaughtUp(ComparableUtils.min(newest, clock.instant()), clock.instant());
                }
            });
            if (!failures.isEmpty()) {
                String cause =
                        failures.get(0) + (failures.size() > 1 ? " (and " + (failures.size() - 1) + " more)" : "");
                LOG.warn("The download of advisories failed: {}", cause);
                status.recordDownloadError(Text.clean(cause));
            }
        }

        /** Collects the lines of records that need loading, up to one more than can be fetched singly. */
        private Instant readIndex(Instant since, ListMultimap<String, OsvIndex.Line> outdated) throws IOException {
            BatchBuffer<OsvIndex.Line> batches = new BatchBuffer<>(LINES_PER_BATCH, lines -> {
                Map<String, OsvWriteRepository.StoredVersion> stored = records.findVersions(
                        lines.stream().map(OsvIndex.Line::id).toList());
                lines.stream()
                        .filter(line -> isOutdated(line, stored.get(line.id())))
                        .filter(line -> outdated.get(line.folder()).size() <= MAX_SINGLE_RECORDS)
                        .forEach(line -> outdated.put(line.folder(), line));
            });
            try (Reader text = new InputStreamReader(open("modified_id.csv", MAX_INDEX_BYTES, TIMEOUT), UTF_8)) {
                Instant newest = OsvIndex.read(text, since, batches::add);
                batches.flush();
                return newest;
            }
        }

        private void loadZip(String folder) throws IOException {
            try (Upload zip = new Upload(TemporaryFiles.newUpload())) {
                try (InputStream content = open(encode(folder) + "/all.zip", MAX_ZIP_BYTES, TIMEOUT);
                        OutputStream file = Files.newOutputStream(zip.file())) {
                    content.transferTo(file);
                }
                loader.load(zip.file(), this::fail);
            }
        }

        private void loadRecords(String folder, Collection<OsvIndex.Line> lines) throws IOException {
            if (lines.size() > MAX_SINGLE_RECORDS) {
                throw new IOException(folder + "/all.zip did not bring the records that the index lists");
            }
            try (Upload zip = new Upload(TemporaryFiles.newUpload())) {
                int fetched = 0;
                try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip.file()))) {
                    for (String id :
                            lines.stream().map(OsvIndex.Line::id).distinct().toList()) {
                        fetched += copyRecord(folder, id, out) ? 1 : 0;
                    }
                }
                if (fetched > 0) {
                    loader.load(zip.file(), this::fail);
                }
            }
        }

        /** One record that the export lacks must not hold up the others. Any other failure would repeat for each. */
        private boolean copyRecord(String folder, String id, ZipOutputStream out) throws IOException {
            String path = encode(folder) + "/" + encode(id) + ".json";
            try (InputStream content = open(path, OsvArchive.MAX_RECORD_BYTES, RECORD_TIMEOUT)) {
                out.putNextEntry(new ZipEntry(path));
                content.transferTo(out);
                return true;
            } catch (FileNotFoundException missing) {
                fail(missing);
                return false;
            }
        }

        private InputStream open(String path, long maxBytes, Duration timeout) throws IOException {
            ResponseStream response = http.open(OutboundRequest.get(URI.create(export + path))
                    .followRedirects()
                    .timeout(timeout)
                    .maxResponseSize(maxBytes));
            int code = response.head().status();
            if (code == HttpStatus.OK.value()) {
                return response;
            }
            response.close();
            String cause = response.head().url().getHost() + " answered with status " + code + " for " + path;
            throw code == HttpStatus.NOT_FOUND.value() ? new FileNotFoundException(cause) : new IOException(cause);
        }

        private void attempt(IORunnable step) {
            try {
                step.run();
            } catch (IOException | MerlonException failure) {
                fail(failure);
            }
        }

        private void fail(Exception failure) {
            failures.add(requireNonNullElse(failure.getMessage(), "a file is cut short"));
        }
    }

    /** A known record is followed into any folder, since a withdrawn one may have moved to that of no ecosystem. */
    private static boolean isOutdated(OsvIndex.Line line, OsvWriteRepository.@Nullable StoredVersion stored) {
        return stored == null
                ? OsvEcosystem.parse(line.folder()).isPresent()
                : stored.modified().getEpochSecond() < line.modified().getEpochSecond();
    }

    private static String encode(String segment) {
        return UriUtils.encodePathSegment(segment, UTF_8);
    }
}
