package dev.merlon.parsers.cloud;

import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.cloud.CloudProvider;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.ScanRevision;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.ScanOutcome;
import dev.merlon.parsers.mapping.TextLimits;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps one audit for each account, for a report whose records may belong to any account, in any order. */
public final class AccountAudits {
    private final ReportSink sink;
    private final String subject;
    private final Map<Key, CloudAudit> audits = new LinkedHashMap<>();
    private final Map<String, Integer> skips = new TreeMap<>();
    private boolean isPartial;

    private record Key(String tool, String accountId) {}

    public AccountAudits(ReportSink sink, ReadOptions options) {
        this.sink = sink;
        this.subject = options.subject();
    }

    /** Returns the account's audit. Its tool version and time are those of the account's first record. */
    public CloudAudit auditFor(String tool, String toolVersion, CloudAccount account, @Nullable Instant scannedAt) {
        String id = Text.cutWithHash(CloudAccount.key(Text.firstNonBlank(account.id(), subject)), TextLimits.LABEL);
        return audits.computeIfAbsent(
                new Key(ScanOutcome.toolName(tool), id),
                absent -> new CloudAudit(
                        sink, tool, toolVersion, "", account, subject, new ScanRevision("", "", scannedAt, null)));
    }

    /** Counts a record that cannot be used. It could belong to any account, so all audits become partial. */
    public void skip(String cause) {
        skips.merge(cause, 1, Integer::sum);
    }

    /** Marks the report as holding only some of the results, so that only passed checks close findings. */
    public void markPartial(String why) {
        if (!isPartial) {
            sink.warn("Only checks that passed were closed, because " + why);
        }
        isPartial = true;
    }

    /**
     * Marks a page of an AWS listing as partial, and returns whether more pages follow. It takes a pass of its own,
     * because a page's token comes after its findings.
     */
    public boolean markPartialIfPaged(ReportFile file) {
        AtomicBoolean hasToken = new AtomicBoolean();
        file.forEachRecord(cursor -> {
            Json page = cursor.fields(name -> name.equalsIgnoreCase("NextToken"));
            hasToken.set(!page.firstText("NextToken", "nextToken").isEmpty());
        });
        if (hasToken.get()) {
            markPartial("the report has a NextToken, so it is only one page");
        }
        return hasToken.get();
    }

    /** Whether the report has had no record so far. */
    public boolean isEmpty() {
        return audits.isEmpty() && skips.isEmpty();
    }

    /**
     * Ends all audits. A report without records is a failed scan, because these tools also list checks that pass.
     *
     * @param emptyTool the tool to which a report without records is attributed
     * @param coverageOf returns a complete report's coverage, given the tool's name and its audit
     */
    public void finish(
            String emptyTool, @Nullable CloudProvider provider, BiFunction<String, CloudAudit, Coverage> coverageOf) {
        if (audits.isEmpty() && !skips.isEmpty()) {
            throw ReportException.malformed(
                    "no record of the report can be read: " + String.join("; ", skips.keySet()));
        }
        if (audits.isEmpty()) {
            auditFor(emptyTool, "", new CloudAccount(provider, "", ""), null)
                    .finishEmpty("the report has no record, not even of a check that passed");
            return;
        }
        CloudAudit first = audits.values().iterator().next();
        skips.forEach((cause, count) -> IntStream.range(0, count).forEach(each -> first.skip(cause)));
        audits.forEach((key, audit) -> {
            if (isPartial || !skips.isEmpty()) {
                audit.finishPartial();
            } else {
                audit.finish(coverageOf.apply(key.tool(), audit));
            }
        });
    }
}
