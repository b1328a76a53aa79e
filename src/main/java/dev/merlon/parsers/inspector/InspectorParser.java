package dev.merlon.parsers.inspector;

import dev.merlon.domain.Kind;
import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.cloud.CloudProvider;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.cloud.AccountAudits;
import dev.merlon.parsers.cloud.CloudAudit;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Parses Amazon Inspector's findings: pages of {@code list-findings}, a bare array, or EventBridge events. */
public final class InspectorParser extends ReportParser {
    static final String ID = "inspector";

    public InspectorParser() {
        super(ID, Set.of(Kind.CLOUD), CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return Stream.of("findings[].", "[].", "detail.")
                .anyMatch(finding -> signature.hasAll(finding + "findingArn", finding + "awsAccountId"));
    }

    @Override
    public boolean mayBeCleanScan(FileSignature signature) {
        return signature.isEmpty("findings") && signature.hasOnly(Set.of("findings", "nextToken", "ResponseMetadata"));
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        AccountAudits audits = new AccountAudits(sink, options);
        boolean morePagesFollow = audits.markPartialIfPaged(file);
        file.forEachRecord(cursor -> {
            AtomicBoolean isPage = new AtomicBoolean();
            Json record = cursor.fields(name -> {
                if (name.equals("findings")) {
                    isPage.set(true);
                    cursor.forEachResult(() -> new InspectorFinding(cursor.value()).addTo(audits, morePagesFollow));
                }
                return !name.equals("findings");
            });
            if (record.has("detail")) {
                audits.markPartial("an event says nothing of the account's other findings");
            }
            if (!isPage.get()) {
                new InspectorFinding(record.get("detail").or(record)).addTo(audits, morePagesFollow);
            }
        });
        if (audits.isEmpty()) {
            // Inspector lists no passed checks, so a list without findings is a clean result and not a failed scan.
            audits.auditFor(ID, "", new CloudAccount(CloudProvider.AWS, "", ""), null);
        }
        // A listing does not show its filters, and is often of one image, so it covers only the resources that it has.
        audits.finish(
                ID, CloudProvider.AWS, (tool, audit) -> audit.resourceCoverage().except(CloudAudit::isFromEarlierPage));
    }
}
