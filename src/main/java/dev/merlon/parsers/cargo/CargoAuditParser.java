package dev.merlon.parsers.cargo;

import dev.merlon.domain.Kind;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.packages.AdvisoryBuilder;
import dev.merlon.parsers.packages.AdvisoryCoverage;
import dev.merlon.parsers.packages.FoundPackage;
import dev.merlon.parsers.packages.PackageCollector;
import dev.merlon.parsers.packages.PackageNames;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Parses {@code cargo audit --json}. */
public final class CargoAuditParser extends ReportParser {
    private static final Set<String> HEADER_FIELDS = Set.of("database", "lockfile", "settings");

    public CargoAuditParser() {
        super("cargo-audit", Set.of(Kind.DEPENDENCY), CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return signature.hasAny("lockfile.dependency-count", "database.advisory-count")
                || signature.hasAll("vulnerabilities.found", "vulnerabilities.list[]");
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        PackageCollector collector = PackageCollector.start(id(), "", options, sink);
        String manifest = new RepositoryPaths(options, sink).findingPath(FilePath.of("Cargo.lock"));
        AtomicBoolean hasList = new AtomicBoolean();
        Json header = file.fields((name, cursor) -> {
            if (name.equals("vulnerabilities") && cursor.enterObject()) {
                while (cursor.seek("list")) {
                    hasList.set(cursor.isArray());
                    cursor.forEachResult(() -> read(cursor.value(), manifest, collector));
                }
            } else if (name.equals("warnings")) {
                cursor.forEachField(kind -> cursor.forEachElement(() -> {
                    Json warning = cursor.value();
                    // A yanked crate has no advisory.
                    if (warning.has("advisory")) {
                        read(warning, manifest, collector);
                    }
                }));
            }
            return HEADER_FIELDS.contains(name);
        });

        if (!hasList.get()) {
            collector.failed("the report has no list of vulnerabilities");
        } else if (header.get("database").index("advisory-count") == 0) {
            collector.failed("its advisory database is empty");
        } else if (header.get("lockfile").index("dependency-count") == 0) {
            collector.failed(PackageCollector.NO_PACKAGES);
        }
        Json settings = header.get("settings");
        Set<String> ignored = Set.copyOf(settings.textsOf("ignore"));
        Predicate<Vulnerability> isLeftOut = AdvisoryCoverage.below(settings.text("severity"))
                .or(flaw -> flaw.ids().anyMatch(ignored::contains));
        collector.covered(AdvisoryCoverage.except(isLeftOut), true);
        collector.finish();
    }

    private static void read(Json entry, String manifest, PackageCollector collector) {
        Json record = entry.get("advisory");
        AdvisoryBuilder advisory = new AdvisoryBuilder(record.text("id"))
                .aliases(record.textsOf("aliases"))
                .cvss("", record.text("cvss"), "")
                .title(record.text("title"))
                .description(record.text("description"))
                .references(record.textsOf("url", "references"));
        if (record.has("informational") && !record.has("cvss")) {
            advisory.severity("informational");
        }
        entry.get("versions").textsOf("patched").forEach(advisory::fixedIn);
        Json crate = entry.get("package");
        PackageVersion version = PackageNames.of("", "cargo", crate.text("name"), crate.text("version"));
        collector.add(new FoundPackage(version, manifest, 0, null), advisory);
    }
}
