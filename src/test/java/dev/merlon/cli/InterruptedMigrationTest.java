package dev.merlon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.merlon.testing.Dojo;
import dev.merlon.testing.Hit;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.SampleReports.Flaw;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Migrates two products, of which the second has three quarters of the findings, and breaks off after Merlon has stored
 * that product's first part. Four in five findings are code, ten to a file; the others are advisories, two to a package.
 * Every third has a decision of its own and a comment. The real scans have every line moved, and lack each tenth file.
 */
class InterruptedMigrationTest extends CliFixture {
    private static final Instant EXPIRY = Instant.parse("2099-01-01T00:00:00Z");

    @Test
    void aSmallMigrationLeavesNoDuplicateAndLosesNoDecision() {
        migrateAndScan(400);
    }

    @Test
    @Tag("slow")
    void aMigrationOf100000FindingsLeavesNoDuplicateAndLosesNoDecision() {
        migrateAndScan(100_000);
    }

    private void migrateAndScan(int size) {
        Map<String, Integer> sizes = new TreeMap<>(Map.of("acme/api", size / 4, "acme/shop", size / 4 * 3));
        Stopwatch watch = Stopwatch.createStarted();
        try (DojoStandIn dojo = new DojoStandIn()) {
            sizes.forEach((name, count) ->
                    dojo.products.put(name, Lists.transform(numbers(count), InterruptedMigrationTest::inDojo)));
            dojo.interceptor = request -> {
                if ("2".equals(request.parameter("engagement"))
                        && dojo.server.received().stream()
                                        .filter(each -> "2".equals(each.parameter("engagement")))
                                        .count()
                                == 1) {
                    relay.loseNextResponse();
                }
                return null;
            };
            Cli migrating = cli.with("DEFECTDOJO_TOKEN", DojoStandIn.TOKEN);
            String[] command = {"migrate", "--defectdojo", dojo.url(), "--retries", "0", "--json"};

            assertThat(migrating.run(command).exits(2).err()).contains("Run the same command again");
            Cli.Result resumed = migrating.run(command).exits(0);

            assertThat(resumed.err()).contains("acme/api: finished before the interruption");
            assertThat(resumed.json().at("/projects/1/alreadyCarried").asInt()).isPositive();
        }
        System.out.println("Migrated " + size + " findings in " + watch);
        Map<String, String> before = readFindings();

        watch.reset().start();
        sizes.forEach((name, count) -> {
            Sarif code = Sarif.of(numbers(count).stream()
                    .filter(n -> isCode(n) && !isFixed(n))
                    .map(n -> hit(n, 7))
                    .toList());
            Flaw[] flaws = numbers(count).stream()
                    .filter(n -> !isCode(n))
                    .map(InterruptedMigrationTest::flaw)
                    .toArray(Flaw[]::new);
            for (byte[] report : List.of(code.bytes(), SampleReports.trivy(flaws))) {
                assertThat(tenant.upload("repository=" + name, report).okInt("/import/counts/new"))
                        .isZero();
            }
        });
        System.out.println("The real scans took them over in " + watch);

        Map<String, String> after = readFindings();
        assertThat(before).hasSize(size / 10 * 9);
        assertThat(Maps.difference(before, after).areEqual())
                .as("the same ids, dates and decisions")
                .isTrue();
        sizes.forEach((name, count) -> {
            String query = "/findings?limit=1&includeTotal=true&kind=code&repository=" + name;
            assertThat(tenant.get(query + "&status=fixed").okInt("/total"))
                    .isEqualTo(numbers(count).stream()
                            .filter(n -> isCode(n) && isFixed(n))
                            .count());
        });
        List<String> expected = sizes.entrySet().stream()
                .flatMap(product -> numbers(product.getValue()).stream()
                        .filter(InterruptedMigrationTest::isDecided)
                        .map(n -> product.getKey() + " "
                                + (isCode(n)
                                        ? hit(n, isFixed(n) ? 0 : 7).line() + " "
                                                + hit(n, 0).file()
                                        : flaw(n).id())
                                + " " + n))
                .sorted()
                .toList();
        assertThat(readDecisions()).isEqualTo(expected);
    }

    /** Returns each finding's first-seen date and allowlist, by its id. */
    private Map<String, String> readFindings() {
        return Server.shared().sql("""
                        select concat(finding_id, ' ', created_at, ' ', is_allowlisted, ' ', allowlist_expires_at)
                        from finding_state state, lateral (
                            select created_at from finding where tenant_id = state.tenant_id and id = finding_id offset 0) finding
                        where tenant_id = '%s'""".formatted(tenant.tenantId())).stream()
                .collect(Collectors.toMap(row -> row.substring(0, row.indexOf(' ')), row -> row));
    }

    /** Says of each allowlist in force where it is, and the number of the finding that its reason names. */
    private List<String> readDecisions() {
        Map<String, String> repositories = tenant.all("/admin/repositories", "repositories").stream()
                .collect(Collectors.toMap(
                        each -> each.get("id").asString(),
                        each -> each.get("repository").asString()));
        return Server.shared().sql("""
                        select concat(repository_id, ' ', coalesce(advisory, start_line || ' ' || state.file_path), ' ',
                                      substring(reason from '[0-9]+$'))
                        from allowlist, lateral (
                            select * from finding_state where tenant_id = allowlist.tenant_id and finding_id = allowlist.finding_id offset 0) state,
                        lateral (
                            select start_line from finding_report
                            where tenant_id = allowlist.tenant_id and finding_id = allowlist.finding_id offset 0) report
                        where allowlist.tenant_id = '%s' and expires_at = '%s'""".formatted(tenant.tenantId(), EXPIRY)).stream()
                .map(row -> repositories.get(row.substring(0, row.indexOf(' '))) + row.substring(row.indexOf(' ')))
                .sorted()
                .toList();
    }

    private static Dojo inDojo(int n) {
        Dojo finding = (isCode(n) ? Dojo.sarif(n + 1, hit(n, 0)) : Dojo.trivy(n + 1, flaw(n), "package-lock.json"))
                .with("date", LocalDate.of(2022, 1, 1).plusDays(n / 100).toString());
        Map<String, Object> acceptance = Map.of("name", "Decision " + n, "expiration_date", EXPIRY.toString());
        return isDecided(n)
                ? finding.acceptedUntil(EXPIRY)
                        .with("accepted_risks", List.of(acceptance))
                        .note("Note " + n)
                : finding;
    }

    /** Half of the files have no snippets, so that only their lines tell their findings apart. */
    private static Hit hit(int n, int shift) {
        int file = n / 10;
        return Hit.of(
                "rule" + n % 2,
                "src/part" + file % 50 + "/file" + file + ".py",
                1 + n % 10 * 7 + shift * 2,
                file % 2 == 0 ? null : "call(" + n + ")");
    }

    private static Flaw flaw(int n) {
        return Flaw.of("package" + n / 2, "1.0.0", "CVE-2099-" + (1000 + n), "High");
    }

    private static boolean isCode(int n) {
        return n / 10 % 5 != 4;
    }

    private static boolean isFixed(int n) {
        return n / 10 % 10 == 0;
    }

    private static boolean isDecided(int n) {
        return n % 3 == 0;
    }

    private static List<Integer> numbers(int count) {
        return IntStream.range(0, count).boxed().toList();
    }
}
