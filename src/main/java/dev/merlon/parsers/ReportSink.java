package dev.merlon.parsers;

import dev.merlon.domain.FindingIdentity;
import dev.merlon.domain.Kind;
import dev.merlon.domain.cloud.CloudAuditSummary;
import dev.merlon.domain.migration.PeerExport;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.packages.ListedPackage;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.vex.VexStatement;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Receives a parser's output while the report is being read. No text passed to it contains a NUL character. */
public interface ReportSink {
    /**
     * Starts one run of a tool, even one with no results, and returns the sink for its results. Scans with the same
     * tool, category, subject and root belong to one scan stream. A parser may have several scans open at once.
     */
    Results startScan(Scan scan);

    /** Warns the sender of a problem that loses no result. Repeats of a warning are counted, not listed. */
    void warn(String warning);

    /** Declares that the file is a stand-alone VEX document with these statements, which may be none. */
    void addStatements(List<VexStatement> statements);

    /** Returns those of the added statements that may open findings, because no scanner reports their advisories. */
    List<VexStatement> findStatementsWithoutFinding();

    /** Declares that the file is an export of DefectDojo or Dependency-Track. It starts no scan. */
    void addExport(PeerExport export);

    /** Receives one scan's results. Report each failing result once, to {@code add} or {@code skip}. */
    interface Results {
        default void add(Observation observation) {
            add(observation, 1);
        }

        /** Adds an observation that combines this many of the file's results. Use 0 for one that Merlon derives. */
        void add(Observation observation, int results);

        /**
         * Reports a check that the tool skipped because of a comment, so that it is not known to fail. It suppresses a
         * matching finding, but creates none and does not count as a result.
         */
        void silenced(Observation observation);

        /** Counts a result that cannot be used. Skips are grouped by their cause. */
        void skip(String cause);

        /**
         * States what the run scanned, and so which missing findings may close. Several calls add up, such as one for
         * each framework. Without a call, only the findings reported as {@linkplain #passed passed} close.
         */
        void covered(Coverage coverage);

        /** Marks the run as unfinished or empty. Like a {@link Scan#failure}, it closes nothing and passes no gate. */
        void failed(String cause);

        /** Reports a file or folder that the tool failed to scan. Its findings stay open. */
        void unscanned(String path);

        /** Reports a rule that the tool could not run. Its findings stay open. */
        void unevaluated(String ruleId);

        /** Reports that the result last added had no severity, so the parser gave it a default. */
        void severityMissing();

        /** Reports a check that had no verdict. Its finding stays open although the report lacks it. */
        void undecided(Kind kind, FindingIdentity identity);

        /** Reports a check that passed. Its finding is fixed, even if it lies outside the run's coverage. */
        void passed(Kind kind, FindingIdentity identity);

        /** Ends an audit of a cloud account. */
        void finishAudit(CloudAuditSummary summary);

        /**
         * Declares that the run lists all of the subject's packages, even if none. Pass each to the consumer. One
         * without a name is only counted.
         *
         * @param image null for a repository's own packages
         */
        Consumer<ListedPackage> openInventory(@Nullable ContainerImage image);
    }
}
