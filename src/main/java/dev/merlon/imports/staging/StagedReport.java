package dev.merlon.imports.staging;

import dev.merlon.domain.migration.PeerExport;
import dev.merlon.domain.scan.ScanRevision;
import dev.merlon.domain.vex.VexStatement;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A parsed report. Its scans' rows stay in the {@link SpoolFile}, which must be open while they are read.
 *
 * @param results the number of results in the file, including the skipped ones
 * @param secretValues the values of the secrets that it reports, in clear
 * @param statements null unless the report is a stand-alone VEX document
 * @param export null unless the report is an export of DefectDojo or Dependency-Track
 */
public record StagedReport(
        String format,
        List<StagedScan> scans,
        int results,
        List<String> warnings,
        Set<String> secretValues,
        @Nullable List<VexStatement> statements,
        @Nullable PeerExport export) {
    /** Whether it only makes decisions, and scanned nothing. */
    public boolean isOnlyVex() {
        return statements != null && scans.isEmpty();
    }

    public StagedReport withScans(List<StagedScan> others) {
        return new StagedReport(format, others, results, warnings, secretValues, statements, export);
    }

    public int skipped() {
        return scans.stream().mapToInt(StagedScan::skipped).sum();
    }

    public int packages() {
        return scans.stream()
                .map(StagedScan::packages)
                .filter(Objects::nonNull)
                .mapToInt(PackageListing::size)
                .sum();
    }

    public int uncheckedPackages() {
        return scans.stream().mapToInt(StagedScan::uncheckedPackages).sum();
    }

    public ScanRevision revision() {
        if (export != null) {
            return new ScanRevision(export.mainBranch(), "", null, null);
        }
        return scans.stream().map(StagedScan::revision).reduce(ScanRevision.UNKNOWN, ScanRevision::mergedWith);
    }

    /** Leaves out the secrets. */
    @Override
    public String toString() {
        return "StagedReport[" + format + "]";
    }
}
