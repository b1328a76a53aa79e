package dev.merlon.parsers.cloud;

import dev.merlon.domain.Ids;
import dev.merlon.domain.Kind;
import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.cloud.CloudAuditSummary;
import dev.merlon.domain.cloud.CloudDetails;
import dev.merlon.domain.cloud.CloudProvider;
import dev.merlon.domain.cloud.CloudResource;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.KnownFinding;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanRevision;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.ScanOutcome;
import dev.merlon.parsers.mapping.TextLimits;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** One tool's checks of one account. It sends failures to the sink, and counts all outcomes for the scan's summary. */
public final class CloudAudit {
    private static final int MAX_NAMES = 20_000;

    private final ReportSink.Results results;
    private final CloudAccount account;
    private final Set<String> areas = new HashSet<>();
    private final Set<String> regions = new TreeSet<>();
    private final Set<String> rules = new TreeSet<>();
    private final Map<String, Counts> types = new TreeMap<>();
    private boolean sendsPasses = true;

    private static final class Counts {
        final Set<Long> resources = new HashSet<>();
        int passed;
        int failed;
        int unevaluated;
    }

    /**
     * Starts the scan. If the account has no id, the sender's {@code subject} is used.
     *
     * @param category gives a run that scanned only part of the account its own scan stream; or empty
     */
    public CloudAudit(
            ReportSink sink,
            String tool,
            String toolVersion,
            String category,
            CloudAccount reported,
            String subject,
            ScanRevision revision) {
        String id = CloudAccount.key(Text.firstNonBlank(reported.id(), subject));
        account = new CloudAccount(
                reported.provider(),
                Text.cutWithHash(id, TextLimits.LABEL),
                Text.cut(reported.name(), TextLimits.LABEL));
        ScanSubject scanned = new ScanSubject(ScanSubject.Type.CLOUD_ACCOUNT, account.id());
        Scan scan = new ScanOutcome().toScan(tool, toolVersion, category, scanned, Set.of(Kind.CLOUD));
        results = sink.startScan(scan.withRevision(revision));
    }

    /** Starts Merlon's own audit. It covers every resource that it checks, so passes are only counted, not sent. */
    public static CloudAudit ofInventory(ReportSink sink, String tool, String toolVersion, CloudAccount account) {
        CloudAudit audit = new CloudAudit(sink, tool, toolVersion, "", account, "", ScanRevision.UNKNOWN);
        audit.sendsPasses = false;
        return audit;
    }

    public void failed(FailedCheck failure) {
        Observation observation = failure.toObservation(account);
        countsFor(failure.check()).failed++;
        results.add(observation);
    }

    public void passed(CloudCheck check) {
        countsFor(check).passed++;
        sendPass(check);
    }

    /** Closes the check's finding because the tool has withdrawn it, without counting a pass. */
    public void withdrawn(CloudCheck check) {
        addResource(check.resource());
        sendPass(check);
    }

    /** Counts passes that the tool does not list individually. */
    public void passed(CloudResource resource, int count) {
        Counts counts = countsFor(resource);
        counts.passed = (int) Math.min((long) counts.passed + count, Integer.MAX_VALUE / 2);
    }

    /** Records that the tool could not run the rule at all, so its findings stay open. */
    public void unevaluated(String ruleId) {
        results.unevaluated(Text.cutWithHash(ruleId, TextLimits.NAME));
    }

    /** Records that the check had no verdict, so an earlier finding stays open. */
    public void unevaluated(CloudCheck check) {
        countsFor(check).unevaluated++;
        results.undecided(Kind.CLOUD, check.identity(account.provider()));
    }

    /** Records a resource, even if no rule applies to it. */
    public void addResource(CloudResource resource) {
        countsFor(resource);
    }

    /** Counts a record that cannot be used. The audit then closes nothing. */
    public void skip(String cause) {
        results.skip(cause);
    }

    /** Whether the report has any record for this resource, passed or failed. */
    public boolean hasResource(CloudResource resource) {
        Counts counts = types.get(resource.type());
        return counts != null && counts.resources.contains(hash(resource));
    }

    /** Covers the regions, or a cluster's namespaces, for which the report has any record. */
    public Coverage regionCoverage() {
        return Coverage.everything().only("region", areas, finding -> area(resourceOf(finding)));
    }

    /** Covers the rules for which the report has any record, within {@link #regionCoverage}. */
    public Coverage ruleCoverage() {
        return coverageOfRules(rules);
    }

    /** Covers the resources for which the report has any record. */
    public Coverage resourceCoverage() {
        return regionCoverage().except(finding -> !hasResource(resourceOf(finding)));
    }

    /** See {@link CloudDetails#isFromEarlierPage}. */
    public static boolean isFromEarlierPage(KnownFinding finding) {
        return Boolean.TRUE.equals(finding.details(CloudDetails.class).isFromEarlierPage());
    }

    public Coverage coverageOfRules(Collection<String> ruleIds) {
        // Runs in different regions have the same rules. The suffix makes their scopes differ, so that one run is not
        // mistaken for a late copy of the other.
        String suffix = " in " + areas.hashCode();
        return regionCoverage()
                .only("rule", ruleIds.stream().map(id -> id + suffix).toList(), finding -> finding.ruleId() + suffix);
    }

    public static CloudResource resourceOf(KnownFinding finding) {
        return finding.details(CloudDetails.class).resource();
    }

    /** Ends a complete report. Findings that it lacks are closed if they lie within the coverage. */
    public void finish(Coverage coverage) {
        results.covered(coverage);
        summarise(true);
    }

    /** Ends a report that checked nothing, as a failed scan. */
    public void finishEmpty(String cause) {
        results.failed(cause);
        summarise(false);
    }

    /** Ends a report that holds only some of the results. It closes only the findings whose checks passed. */
    public void finishPartial() {
        summarise(false);
    }

    private void summarise(boolean isComplete) {
        Map<String, CloudAuditSummary.Checks> byType = new TreeMap<>();
        types.forEach((type, of) -> byType.put(
                type, new CloudAuditSummary.Checks(of.resources.size(), of.passed, of.failed, of.unevaluated)));
        results.finishAudit(
                new CloudAuditSummary(account, isComplete, List.copyOf(regions), List.copyOf(rules), byType));
    }

    private Counts countsFor(CloudCheck check) {
        rules.add(Text.cutWithHash(check.ruleId(), TextLimits.NAME));
        return countsFor(check.resource());
    }

    private Counts countsFor(CloudResource resource) {
        areas.add(area(resource));
        if (!resource.region().isEmpty()) {
            regions.add(resource.region());
        }
        Counts counts = types.computeIfAbsent(resource.type(), type -> new Counts());
        counts.resources.add(hash(resource));
        if (areas.size() + regions.size() + rules.size() + types.size() > MAX_NAMES) {
            throw ReportException.tooLarge(
                    "one account has more than " + MAX_NAMES + " different rules, regions and resource types");
        }
        return counts;
    }

    private String area(CloudResource resource) {
        return account.provider() == CloudProvider.K8S ? resource.region() : resource.coverageTerm(account.provider());
    }

    private static long hash(CloudResource resource) {
        return Ids.fromName(resource.reference()).getMostSignificantBits();
    }

    private void sendPass(CloudCheck check) {
        if (sendsPasses) {
            results.passed(Kind.CLOUD, check.identity(account.provider()));
        }
    }
}
