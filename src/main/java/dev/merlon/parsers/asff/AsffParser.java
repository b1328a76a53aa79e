package dev.merlon.parsers.asff;

import dev.merlon.domain.Kind;
import dev.merlon.domain.cloud.CloudProvider;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.cloud.AccountAudits;
import dev.merlon.parsers.cloud.CloudAudit;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.JsonCursor;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Parses ASFF findings: in a {@code Findings} wrapper, in a bare array, on their own, or in EventBridge events. */
public final class AsffParser extends ReportParser {
    private static final Set<String> WRAPPER_FIELDS =
            Set.of("Findings", "findings", "NextToken", "nextToken", "ResponseMetadata");

    public AsffParser() {
        super("asff", Set.of(Kind.CLOUD), CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        boolean hasFinding = Stream.of("", "[].", "Findings[].", "findings[].")
                .anyMatch(finding -> signature.has(finding + "AwsAccountId")
                        && signature.hasAny(finding + "ProductArn", finding + "GeneratorId"));
        boolean isEvent = Stream.of("", "[].")
                .anyMatch(event -> signature.has(event + "detail.findings")
                        && (signature.has(event + "detail-type")
                                || signature.text("source").equals("aws.securityhub")));
        return hasFinding || isEvent || (signature.isEmpty("Findings") && signature.hasOnly(WRAPPER_FIELDS));
    }

    /** Many tools write an empty {@code findings}, so it counts only if the sender names this format. */
    @Override
    public boolean mayBeCleanScan(FileSignature signature) {
        return signature.isBlank() || (signature.isEmpty("findings") && signature.hasOnly(WRAPPER_FIELDS));
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        AccountAudits audits = new AccountAudits(sink, options);
        boolean morePagesFollow = audits.markPartialIfPaged(file);
        Consumer<Json> reader = finding -> new AsffFinding(finding).addTo(audits, morePagesFollow);
        int values = 0;
        boolean isLoneFinding = false;
        try (JsonCursor cursor = file.json()) {
            for (; cursor.next(); values++) {
                if (cursor.isArray()) {
                    cursor.forEachElement(() -> readValue(cursor, audits, reader));
                } else if (!cursor.isNull()) {
                    isLoneFinding = readValue(cursor, audits, reader);
                }
            }
        }
        if (values == 1 && isLoneFinding) {
            audits.markPartial("a lone finding says nothing of the account's others");
        }
        audits.finish(AsffFinding.SECURITY_HUB, CloudProvider.AWS, AsffParser::coverage);
    }

    /**
     * Security Hub and Prowler also list checks that pass. Other tools write only failures, often one file for each
     * image or host. An export's last page looks like a complete export, so findings from earlier pages are excluded.
     */
    private static Coverage coverage(String tool, CloudAudit audit) {
        Coverage shown = tool.equals(AsffFinding.SECURITY_HUB) || tool.equals(AsffFinding.PROWLER)
                ? audit.ruleCoverage()
                : audit.resourceCoverage();
        return shown.except(CloudAudit::isFromEarlierPage);
    }

    /** Reads a page, an event or a finding. Returns true if the value was itself a finding. */
    private static boolean readValue(JsonCursor cursor, AccountAudits audits, Consumer<Json> reader) {
        Set<String> containers = new HashSet<>();
        Json rest = cursor.fields(name -> {
            switch (name) {
                case "Findings", "findings" -> readList(cursor, reader);
                case "detail" -> readEvent(cursor, audits, reader);
                default -> {
                    return true;
                }
            }
            containers.add(name);
            return false;
        });
        if (containers.isEmpty()) {
            reader.accept(rest);
        }
        return containers.isEmpty();
    }

    private static void readEvent(JsonCursor cursor, AccountAudits audits, Consumer<Json> reader) {
        audits.markPartial("an event says nothing of the account's other findings");
        if (cursor.enterObject()) {
            while (cursor.seek("findings")) {
                readList(cursor, reader);
            }
        }
    }

    private static void readList(JsonCursor cursor, Consumer<Json> reader) {
        cursor.forEachResult(() -> reader.accept(cursor.value()));
    }
}
