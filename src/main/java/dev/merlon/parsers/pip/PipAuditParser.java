package dev.merlon.parsers.pip;

import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.HashedNames;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.JsonCursor;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.packages.AdvisoryBuilder;
import dev.merlon.parsers.packages.FoundPackage;
import dev.merlon.parsers.packages.PackageCollector;
import dev.merlon.parsers.packages.PackageMetadata;
import dev.merlon.parsers.packages.PackageNames;
import dev.merlon.parsers.packages.PackageTarget;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Parses pip-audit's JSON, which lists every package. Version 1 writes the bare list of {@code dependencies}. */
public final class PipAuditParser extends ReportParser {
    public PipAuditParser() {
        super("pip-audit", PackageTarget.KINDS, CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return signature.hasAny("dependencies[].vulns", "dependencies[].skip_reason", "[].skip_reason")
                || signature.hasAll("[].name", "[].version", "[].vulns")
                || signature.hasAll("dependencies[]", "fixes[]");
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        PackageCollector collector = PackageCollector.start(id(), "", options, sink);
        HashedNames skipped = new HashedNames();
        AtomicBoolean hasAudited = new AtomicBoolean();
        forEachDependency(file, dependency -> {
            PackageVersion version = PackageNames.of("", "pypi", dependency.text("name"), dependency.text("version"));
            if (!dependency.has("vulns")) {
                skipped.add(PackageVersion.nameKey("pypi", version.name()));
                sink.warn("pip-audit skipped a package, so no finding of that package is closed");
                return;
            }
            hasAudited.set(true);
            // The report does not say whether it is of a requirements file, a lock file or an environment.
            FoundPackage found = new FoundPackage(version, "", 0, null);
            dependency.list("vulns").forEach(flaw -> collector.add(found, advisory(flaw)));
            collector.addToInventory(found, "", PackageMetadata.NONE, List.of());
        });
        if (!hasAudited.get()) {
            collector.failed(PackageCollector.NO_PACKAGES);
        }
        collector.covered(
                Coverage.everything()
                        .except(finding -> skipped.contains(PackageVersion.nameKey("pypi", finding.ruleId()))),
                true);
        collector.finish();
    }

    private static void forEachDependency(ReportFile file, Consumer<Json> action) {
        try (JsonCursor cursor = file.json()) {
            cursor.next();
            if (cursor.enterObject()) {
                while (cursor.seek("dependencies")) {
                    cursor.forEachResult(() -> action.accept(cursor.value()));
                }
            } else {
                cursor.forEachElement(() -> action.accept(cursor.value()));
            }
            cursor.expectEnd();
        }
    }

    private static AdvisoryBuilder advisory(Json flaw) {
        AdvisoryBuilder advisory = new AdvisoryBuilder(flaw.text("id"))
                .aliases(flaw.textsOf("aliases"))
                .description(flaw.text("description"));
        flaw.textsOf("fix_versions").forEach(advisory::fixedIn);
        return advisory;
    }
}
