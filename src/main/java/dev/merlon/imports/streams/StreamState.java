package dev.merlon.imports.streams;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.findings.streams.ScanRound;
import dev.merlon.imports.staging.PackageListing;
import dev.merlon.imports.staging.RunProfile;
import dev.merlon.imports.staging.StagedScan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a stream remembers of its earlier reports. An import loads it, changes it through these methods and saves it.
 * The fields are stored as JSON under their names.
 */
@JsonAutoDetect(
        fieldVisibility = JsonAutoDetect.Visibility.ANY,
        getterVisibility = JsonAutoDetect.Visibility.NONE,
        isGetterVisibility = JsonAutoDetect.Visibility.NONE)
public final class StreamState {
    private static final int MAX_COMMITS = 300;

    /**
     * A round in which reports have arrived that could belong to this stream or to a sibling.
     *
     * @param group an id shared by all the streams that those reports could belong to
     * @param reports how many such reports have arrived
     * @param holdsOne whether this stream stores the results of one of them
     */
    public record PendingRound(ScanRound round, UUID group, int reports, boolean holdsOne) {}

    /** An older commit or image that has been arriving since the stream's last current report. */
    record LateArrival(String version, Instant since) {}

    /** The round of the last complete report. */
    @Nullable
    ScanRound round;

    @Nullable
    PendingRound waiting;

    /** The last complete report. It is null if the stream has had none since this state was first stored. */
    @Nullable
    RunProfile lastReport;

    /** The last complete report that was not a scan of only the changed files. */
    RunProfile lastFullReport = RunProfile.EMPTY;

    private FileHistory files = FileHistory.NONE;

    @Nullable
    Instant imageBuiltAt;

    @Nullable
    LateArrival lateArrival;

    /** The image that the stored package list describes. */
    @Nullable
    ContainerImage listedImage;

    /** The scanned commits, oldest first. */
    @SuppressWarnings("FieldCanBeFinal") // It is set when the state is read.
    private List<String> commits = new ArrayList<>();

    public FileHistory files() {
        return files;
    }

    /** Whether the last complete report had any of this report's results. */
    public boolean sharesResultWith(RunProfile report) {
        return lastReport != null && lastReport.resultSimilarity(report) > 0;
    }

    public boolean isWaiting() {
        return waiting != null;
    }

    /** Starts or continues the wait for the other sibling runs of a round. Null abandons the wait. */
    public void waitFor(@Nullable PendingRound pending) {
        waiting = pending;
    }

    /** Ends the wait because every run has reported. A run that stores none of the round's reports found nothing. */
    public void completeRound(ScanRound completed, boolean holdsReport) {
        if (!holdsReport) {
            lastFullReport = lastFullReport.withoutResults();
            lastReport = lastFullReport;
        }
        round = completed;
        makeLatest(completed.commit());
        waiting = null;
    }

    /** Records a scan that is not late, whether or not it is complete. */
    public void recordCurrentScan(StagedScan scan, String commit) {
        PackageListing packages = scan.packages();
        listedImage = packages == null ? listedImage : packages.image();
        makeLatest(commit);
        lateArrival = null;
    }

    public void recordCompleteScan(StagedScan scan, ScanRound scanned, boolean hasAllFiles, FileHistory history) {
        round = scanned;
        lastReport = scan.profile();
        imageBuiltAt = scan.revision().builtAt();
        if (hasAllFiles || files.folder() == null) {
            lastFullReport = scan.profile();
        }
        files = history;
    }

    boolean hasScanned(String commit) {
        return commits.contains(commit.toLowerCase(Locale.ROOT));
    }

    /** Returns empty text if no scan has named a commit. */
    String latestCommit() {
        return commits.isEmpty() ? "" : commits.get(commits.size() - 1);
    }

    void makeLatest(String commit) {
        if (commit.isEmpty()) {
            return;
        }
        commits.remove(commit.toLowerCase(Locale.ROOT));
        commits.add(commit.toLowerCase(Locale.ROOT));
        if (commits.size() > MAX_COMMITS) {
            commits.remove(0);
        }
    }
}
