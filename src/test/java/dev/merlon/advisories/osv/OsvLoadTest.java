package dev.merlon.advisories.osv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import dev.merlon.advisories.IntelSettings;
import dev.merlon.infra.outbound.GuardedHttpClient;
import dev.merlon.testing.Client;
import dev.merlon.testing.Osv;
import dev.merlon.testing.Rows;
import dev.merlon.testing.Server;
import dev.merlon.testing.StandIn;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Loading advisories from an upload and by download. */
class OsvLoadTest {
    private static final Server SERVER = Server.shared();
    private static final Osv FIRST = Osv.npm("OSV-1", "osv-first", "2.0.0");
    private static final Osv SECOND = Osv.npm("OSV-2", "osv-second", "2.0.0");

    private final Client tenant = Server.newTenant();

    @BeforeEach
    @AfterEach
    void clear() {
        Osv.clear();
    }

    @Test
    void theStatusShowsWhatIsLoadedAndHowOldItIs() {
        assertThat(status().get("entries").asInt()).isZero();
        assertThat(status().has("loadedAt")).isFalse();

        JsonNode reply =
                Osv.load(FIRST, Osv.of("OSV-3").fixedIn("Debian:12", "x", "1").modifiedOn("2025-02-03"));

        assertThat(reply.at("/loaded/added").asInt()).isEqualTo(2);
        assertThat(status().get("entries").asInt()).isEqualTo(2);
        assertThat(status().get("publishedAt").asString()).startsWith("2025-02-03");
        assertThat(status().get("ecosystems").findValuesAsString("name")).containsExactly("Debian:12", "npm");
    }

    @Test
    void loadingAgainOrLoadingAnOlderExportWritesNothing() {
        Osv.load(FIRST.modifiedOn("2025-03-01"), SECOND);
        List<String> before = rowVersions();

        assertThat(Osv.load(FIRST.modifiedOn("2025-03-01"), SECOND)
                        .at("/loaded/unchanged")
                        .asInt())
                .isEqualTo(2);
        assertThat(Osv.load(FIRST.with("'summary':'older'"))
                        .at("/loaded/unchanged")
                        .asInt())
                .isEqualTo(1);

        assertThat(rowVersions()).isEqualTo(before);
    }

    @Test
    void anUpdateReplacesARecordsAliasesAndLeavesOtherRecordsAlone() {
        Osv.load(FIRST.with("'aliases':['CVE-2095-1']"), SECOND);

        JsonNode reply = Osv.load(FIRST.modifiedOn("2025-03-01").with("'aliases':['CVE-2095-2']"));

        assertThat(reply.at("/loaded/updated").asInt()).isEqualTo(1);
        assertThat(status().get("entries").asInt()).isEqualTo(2);
        tenant.get("/advisories/CVE-2095-1").refused(404);
        tenant.get("/advisories/CVE-2095-2").ok();
        assertThat(tenant.get("/advisories/OSV-2").okString("/advisory/packages/0/name"))
                .isEqualTo("osv-second");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'id':'BAD-1','modified':'2025-01-01T00:00:00Z','affected':[              | truncated
            not json                                                                  | not valid JSON
            []                                                                        | JSON object
            {'modified':'2025-01-01T00:00:00Z'}                                       | id is missing
            {'id':'BAD-1'}                                                            | modified
            {'id':'BAD-1','modified':'2025-01-01T00:00:00Z','withdrawn':true}         | withdrawn
            {'id':'BAD-1','modified':'2025-01-01T00:00:00Z','affected':'all'}         | not a list
            {'id':'BAD-1','modified':'2025-01-01T00:00:00Z','affected':[{'package':{'name':'x'}}]} | no ecosystem
            {'id':'BAD-1','modified':'2025-01-01T00:00:00Z','affected':[{'package':{'ecosystem':'npm','name':'x'},'ranges':[{'events':['0']}]}]} | events
            """)
    void aDamagedRecordIsNamedAndNothingChanges(String record, String cause) {
        Osv.load(FIRST);
        List<String> before = rowVersions();

        Osv.put(Osv.zip(ImmutableMap.of(
                        "OSV-1.json", FIRST.withdrawn().json(), "BAD-1.json", record.replace('\'', '"'))))
                .refused(400, "BAD-1.json", cause);

        assertThat(rowVersions()).isEqualTo(before);
    }

    @Test
    void aDamagedZipIsRejected() {
        byte[] zip = Osv.zip(FIRST, SECOND);
        Osv.put(Arrays.copyOf(zip, zip.length / 2)).refused(400, "cut short");
        Osv.put(FIRST.json().getBytes(UTF_8)).refused(400, "not a zip");
        Osv.put(Osv.zip(Map.of("README.md", "nothing"))).refused(400, "no OSV record");
        Osv.put(Osv.zip(Map.of("npm/all.zip", ""))).refused(400, "npm/all.zip");
        Random random = new Random(1);
        for (int round = 0; round < 40; round++) {
            byte[] damaged = zip.clone();
            damaged[random.nextInt(zip.length)] ^= (byte) (1 + random.nextInt(255));
            assertThat(Osv.put(damaged).status()).isIn(200, 400);
        }
        assertThat(SERVER.sql("select package from osv_affected")).isSubsetOf("npm:osv-first", "npm:osv-second");
    }

    @Test
    void aZipAsAPersonMakesItLoadsLikeTheExport() {
        Map<String, String> files = Map.of(
                "my advisories/FIRST.JSON", "\uFEFF" + FIRST.json().replace(",", ",\r\n") + "\r\n",
                "__MACOSX/._FIRST.JSON", "\0\5",
                "notes.txt", "hello");

        assertThat(Osv.put(Osv.zip(files)).okInt("/loaded/added")).isEqualTo(1);
    }

    @Test
    void aPlaceholderTimeWithdrawsNothing() {
        Osv.load(FIRST.modifiedOn("0001-01-01").with("'withdrawn':'0001-01-01T00:00:00Z'"));

        assertThat(SERVER.sql("select record_id from osv_affected")).containsExactly("OSV-1");
    }

    @Test
    void aRecordThatAlsoNamesAnotherEcosystemDoesNotMakeThatOneCount() {
        Osv.load(FIRST, SECOND.fixedIn("Maven", "org.webjars:second", "2.0.0"));

        assertThat(status().get("ecosystems").findValuesAsString("name")).containsExactly("npm");
    }

    @Test
    void downloadsFetchOnlyWhatTheIndexShowsToBeNew() {
        List<Osv> many = IntStream.range(0, 501)
                .mapToObj(n -> Osv.npm("MANY-" + n, "osv-many-" + n, "2.0.0"))
                .toList();
        Osv python = Osv.of("PY-1").fixedIn("PyPI", "osv-py", "2.0").modifiedOn("2025-01-02");
        Map<String, byte[]> export = new ConcurrentHashMap<>();
        String older = "2025-01-01T00:00:00Z,Red Hat/RHSA-2025:1\n"
                + many.stream()
                        .map(each -> each.modified() + ",npm/" + each.id() + "\n")
                        .collect(Collectors.joining());
        export.put("/modified_id.csv", ("2025-01-02T00:00:00Z,PyPI/PY-1\n" + older).getBytes(UTF_8));
        export.put("/npm/all.zip", Osv.zip(many.toArray(Osv[]::new)));
        try (StandIn osv = serve(export)) {

            follow(osv);
            assertThat(status().get("entries").asInt()).isEqualTo(501);
            assertThat(status().get("downloadError").asString()).contains("404", "PyPI/PY-1.json");
            assertThat(status().has("checkedAt")).isFalse();

            export.put("/PyPI/PY-1.json", python.json().getBytes(UTF_8));
            assertThat(follow(osv)).containsExactly("/modified_id.csv", "/PyPI/PY-1.json");
            assertThat(status().has("downloadError")).isFalse();
            assertThat(status().has("checkedAt")).isTrue();
            assertThat(follow(osv)).containsExactly("/modified_id.csv");

            export.put("/modified_id.csv", ("2025-06-01T00:00:00Z,[EMPTY]/PY-1\r\n" + older).getBytes(UTF_8));
            export.put(
                    "/%5BEMPTY%5D/PY-1.json", Osv.of("PY-1").withdrawn().json().getBytes(UTF_8));
            follow(osv);
            assertThat(tenant.get("/advisories/PY-1").ok().get("advisory").has("withdrawnAt"))
                    .isTrue();
        }
    }

    @Test
    void aDownloadLeavesOutADamagedRecordAndWithdrawsNothing() {
        Osv.load(FIRST);
        Map<String, byte[]> export = new ConcurrentHashMap<>(Map.of(
                "/modified_id.csv", "2025-03-01T00:00:00Z,npm/OSV-1\n2025-01-01T00:00:00Z,npm/OSV-2\n".getBytes(UTF_8),
                "/npm/OSV-1.json", "{\"id\":\"OSV-1\",".getBytes(UTF_8),
                "/npm/OSV-2.json", SECOND.json().getBytes(UTF_8)));
        try (StandIn osv = serve(export)) {
            follow(osv);
            assertThat(status().get("downloadError").asString()).contains("OSV-1.json");

            export.put("/modified_id.csv", "<html>Sign in</html>".getBytes(UTF_8));
            follow(osv);
            assertThat(status().get("downloadError").asString()).contains("line 1 of modified_id.csv");
        }
        assertThat(SERVER.sql("select record_id from osv_affected")).containsExactlyInAnyOrder("OSV-1", "OSV-2");
    }

    private static StandIn serve(Map<String, byte[]> export) {
        return StandIn.start(request -> export.containsKey(request.path())
                ? StandIn.bytes(200, "application/octet-stream", export.get(request.path()))
                : StandIn.text(404, ""));
    }

    /** Returns the paths that it asked for. */
    private static List<String> follow(StandIn osv) {
        int before = osv.received().size();
        new OsvDownloadJob(
                        new IntelSettings(true, "", "", osv.url("").toString()),
                        SERVER.bean(OsvLoader.class),
                        SERVER.bean(OsvWriteRepository.class),
                        SERVER.bean(OsvStatusRepository.class),
                        SERVER.bean(GuardedHttpClient.class),
                        SERVER.clock())
                .follow();
        return osv.received().stream().skip(before).map(StandIn.Received::path).toList();
    }

    private static JsonNode status() {
        return SERVER.operator().get("/operator/intel").ok().get("osv");
    }

    /** Names the transaction that last wrote each row. */
    private static List<String> rowVersions() {
        return SERVER.sql(Rows.GLOBAL_TABLES.stream()
                        .filter(table -> table.startsWith("osv_"))
                        .map(table -> "select concat_ws(' ', '%1$s', ctid, xmin) from %1$s".formatted(table))
                        .collect(Collectors.joining(" union all "))
                + " order by 1");
    }
}
