package dev.merlon.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import dev.merlon.testing.Osv;
import dev.merlon.testing.SampleReports;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Generates an OSV export, and SBOMs that it affects. The mix follows the real export's: most of npm's records are about
 * one malicious package each, and a distribution's record names three releases.
 */
final class GeneratedAdvisories {
    /** Each ecosystem with its share of 20 records. */
    private static final Map<String, Integer> SHARES =
            ImmutableMap.of("npm", 10, "Debian", 3, "Ubuntu", 3, "PyPI", 1, "Maven", 1, "Go", 1, "Alpine", 1);

    private static final String DETAILS =
            "A crafted request makes the parser read past the end of its buffer. ".repeat(10);
    private static final int RECORDS_PER_PACKAGE = 4;

    private GeneratedAdvisories() {}

    /** Writes each ecosystem's zip to {@code folder/ECOSYSTEM/all.zip}, and returns the files. */
    static List<Path> write(Path folder, int records) throws IOException {
        List<Path> zips = new ArrayList<>();
        for (Map.Entry<String, Integer> share : SHARES.entrySet()) {
            Path file = Files.createDirectories(folder.resolve(share.getKey())).resolve("all.zip");
            try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
                zip.setLevel(Deflater.BEST_SPEED);
                for (int number = 0; number < records / 20 * share.getValue(); number++) {
                    Osv record = record(share.getKey(), number);
                    zip.putNextEntry(new ZipEntry(record.id() + ".json"));
                    zip.write(record.json().getBytes(UTF_8));
                }
            }
            zips.add(file);
        }
        return zips;
    }

    /** Lists npm packages. One in five has advisories, and one in twenty is at an affected version. */
    static byte[] sbom(int packages) {
        return sbomOf(IntStream.range(0, packages)
                .mapToObj(n -> n % 5 == 0
                        ? "npm/library-" + n / 5 + (n % 20 == 0 ? "@1.0.1" : "@9.0.0")
                        : "npm/harmless-" + n + "@1.0.0"));
    }

    static byte[] sbomOf(Stream<String> packages) {
        return SampleReports.sbom("generator", packages.toList(), "");
    }

    private static Osv record(String ecosystem, int number) {
        String common =
                "'summary':'Flaw %d','details':'%s','published':'2024-01-01T00:00:00Z','references':[{'type':'WEB','url':'https://advisories.example/%1$d'}]"
                        .formatted(number, DETAILS);
        if (ecosystem.equals("npm") && number % 10 != 0) {
            return Osv.of("MAL-2099-" + number)
                    .affects("npm", "malicious-" + number, "'ranges':[{'type':'SEMVER','events':[{'introduced':'0'}]}]")
                    .with(common);
        }
        int own = ecosystem.equals("npm") ? number / 10 : number;
        String name = (ecosystem.equals("Maven") ? "org.example:" : "") + "library-" + own / RECORDS_PER_PACKAGE;
        String fields =
                "'ranges':[{'type':'ECOSYSTEM','events':[{'introduced':'0'},{'fixed':'%d.0.0'}]}],'versions':[%s]"
                        .formatted(
                                2 + own % RECORDS_PER_PACKAGE,
                                IntStream.range(0, 10)
                                        .mapToObj(patch -> "'1.0." + patch + "'")
                                        .collect(Collectors.joining(",")));
        Osv record = Osv.of("OSV-GEN-" + ecosystem.toUpperCase(Locale.ROOT) + "-" + number)
                .with(common)
                .with("'aliases':['CVE-2099-%d%06d']"
                        .formatted(1 + List.copyOf(SHARES.keySet()).indexOf(ecosystem), number))
                .with("'severity':[{'type':'CVSS_V3','score':'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N'}]");
        for (String release : releasesOf(ecosystem)) {
            record = record.affects(ecosystem + release, name, fields);
        }
        return record;
    }

    private static List<String> releasesOf(String ecosystem) {
        return switch (ecosystem) {
            case "Debian" -> List.of(":11", ":12", ":13");
            case "Ubuntu" -> List.of(":20.04:LTS", ":22.04:LTS", ":24.04:LTS");
            case "Alpine" -> List.of(":v3.19", ":v3.20", ":v3.21");
            default -> List.of("");
        };
    }
}
