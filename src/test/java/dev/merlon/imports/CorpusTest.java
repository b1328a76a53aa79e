package dev.merlon.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.domain.Kind;
import dev.merlon.infra.errors.Validate;
import dev.merlon.parsers.ReportReader;
import dev.merlon.testing.Client;
import dev.merlon.testing.Counts;
import dev.merlon.testing.ServedKind;
import dev.merlon.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Imports real scanners' reports from the folder that the property {@code merlon.corpus} names. Its {@code expected.json}
 * lists each {@code file} with its {@code format}, the {@code kinds} that it may give, and these, where they apply:
 *
 * <ul>
 *   <li>{@code raw}: its results; {@code suppressed}: those of them that it suppresses;
 *   <li>{@code distinct} and {@code distinct_min}: its results without repeats, and under the loosest merging;
 *   <li>{@code packages}, and {@code advisories} or, with aliases joined, {@code advisories_merged};
 *   <li>{@code components} or, without repeats, {@code components_distinct}: the packages that it lists;
 *   <li>{@code spots} and {@code component_spots}: lists of texts that must all be in one finding or package.
 * </ul>
 */
@EnabledIfSystemProperty(named = "merlon.corpus", matches = ".+")
class CorpusTest {
    private static final String SHOP = "repository=acme/shop&commit=c1";
    private static final Set<String> BLANK = Set.of("", "[]", "null");

    private final Path corpus = Path.of(System.getProperty("merlon.corpus"));
    private final List<String> formats = new ReportReader().formats();

    @TestFactory
    Stream<DynamicTest> eachReportGivesItsCountsAndASecondImportChangesNothing() {
        assertThat(expectations()).isNotEmpty();
        return expectations()
                .map(expected -> DynamicTest.dynamicTest(expected.get("file").asString(), () -> check(expected)));
    }

    @TestFactory
    Stream<DynamicTest> reportUnderAnotherFormatsNameIsRejectedRatherThanReadAsClean() {
        Client tenant = Server.newTenant();
        return expectations()
                .map(expected -> DynamicTest.dynamicTest(expected.get("file").asString(), () -> {
                    for (String format : isBlank(expected) ? List.<String>of() : formats) {
                        if (!format.equals(expected.get("format").asString())) {
                            tenant.upload(SHOP + "&format=" + format, bytes(expected))
                                    .refused(400);
                        }
                    }
                }));
    }

    private void check(JsonNode expected) throws IOException {
        Client tenant = Server.newTenant();
        String query =
                SHOP + (isBlank(expected) ? "&format=" + expected.get("format").asString() : "");

        JsonNode first = tenant.upload(query, bytes(expected)).ok().get("import");

        assertThat(first.get("format")).isEqualTo(expected.get("format"));
        assertThat(first.at("/counts/results")).isEqualTo(expected.get("raw"));
        assertThat(first.at("/counts/skipped").asInt()).isZero();
        List<JsonNode> findings = details(tenant);
        List<JsonNode> inventory = tenant.all("/classifier/deps?limit=1000", "dependencies");
        assertThat(Counts.of(first)).isEqualTo(new Counts(findings.size(), 0, 0, 0));
        checkFindings(expected, findings);
        checkSpots(expected.get("spots"), findings);
        checkSpots(expected.path("component_spots"), inventory);
        if (expected.has("components")) {
            assertThat(inventory)
                    .hasSize(expected.path("components_distinct")
                                    .asInt(expected.get("components").asInt())
                            - lockFileComponents(expected));
        }
        List<String> updateTimes = updateTimes(tenant);
        int events = tenant.all("/events?limit=1000", "events").size();

        JsonNode second = tenant.upload(query, bytes(expected)).ok().get("import");

        assertThat(Counts.of(second)).isEqualTo(new Counts(0, findings.size(), 0, 0));
        assertThat(updateTimes(tenant)).hasSameSizeAs(findings).isEqualTo(updateTimes);
        assertThat(tenant.all("/classifier/deps?limit=1000", "dependencies")).isEqualTo(inventory);
        assertThat(Client.texts(tenant.all("/events?limit=1000", "events"), "type").stream()
                        .skip(events))
                .allMatch("new-branch-summary"::equals);
    }

    private void checkFindings(JsonNode expected, List<JsonNode> findings) throws IOException {
        // Merlon has a finding for each lock file and image, and the corpus counts a package and its advisories once.
        Set<String> advisories = new HashSet<>();
        Set<String> packages = new HashSet<>();
        for (JsonNode finding : findings) {
            for (JsonNode advisory : finding.path("vulnerabilities")) {
                String affected = Stream.of(
                                advisory.at("/artifact/name"), finding.path("package"), advisory.get("version"))
                        .map(JsonNode::toString)
                        .collect(Collectors.joining(" "));
                packages.add(affected);
                if (!advisory.has("suppressionReason")) {
                    advisories.add(affected + " " + advisory.get("id"));
                }
            }
        }
        int reportedAdvisories = advisories.size() - extraCvesOfBundles(expected);
        long others = findings.stream()
                .filter(finding -> !finding.has("vulnerabilities")
                        && !finding.path("category").asString().equals("typosquat"))
                .count();
        int most = expected.path("distinct").asInt(expected.get("raw").asInt());
        assertThat(reportedAdvisories)
                .isEqualTo(expected.path("advisories_merged")
                        .asInt(expected.path("advisories").asInt(0)));
        assertThat(packages).hasSize(expected.path("packages").asInt(0));
        if (expected.get("format").asString().equals("trufflehog")) {
            // The corpus counts a value once in each file, and Merlon once in the repository.
            assertThat(others)
                    .isEqualTo(new String(bytes(expected), UTF_8)
                            .lines()
                            .map(line -> JsonMapper.shared().readTree(line).get("Raw"))
                            .distinct()
                            .count());
        } else {
            assertThat(reportedAdvisories + others)
                    .isBetween(expected.path("distinct_min").asLong(most), (long) most);
        }
        assertThat(Client.texts(findings, "isAllowlisted"))
                .filteredOn("true"::equals)
                .hasSize(expected.path("suppressed").asInt(0) + mutedOnlyByStatusId(expected));
        // The corpus gives a mixed report's main kinds, and leaves out a secret among its packages.
        assertThat(Client.texts(findings, "kind"))
                .filteredOn(kind -> !expected.has("packages") || !kind.equals(Kind.CREDENTIAL.name()))
                .isSubsetOf(allowedKinds(expected));
    }

    /** A container finding is an image with its vulnerable packages. A check of an image's settings is a code finding. */
    private static List<String> allowedKinds(JsonNode expected) {
        return expected.get("kinds")
                .valueStream()
                .map(name -> Validate.choice("kind", name.asString(), List.of(Kind.values())))
                .map(kind -> kind == Kind.CONTAINER && !expected.has("packages") ? Kind.CODE : kind)
                .map(Kind::name)
                .toList();
    }

    /** The corpus counts a distribution's advisory once, and Merlon once for each CVE that it fixes. */
    private int extraCvesOfBundles(JsonNode expected) throws IOException {
        return entries(expected, "grype", "/matches")
                .mapToInt(match ->
                        Math.max(0, match.path("relatedVulnerabilities").size() - 1))
                .sum();
    }

    /** The corpus counts every component of an SBOM, and Merlon leaves out those that stand for a lock file. */
    private int lockFileComponents(JsonNode expected) throws IOException {
        return (int) entries(expected, "cyclonedx", "/components")
                .filter(component -> component.path("type").asString().equals("application"))
                .filter(component -> !component.has("version") && !component.has("purl"))
                .count();
    }

    /** The corpus goes by the caption {@code status}. Merlon also honours OCSF's {@code status_id}, where 3 is suppressed. */
    private int mutedOnlyByStatusId(JsonNode expected) throws IOException {
        return (int) entries(expected, "prowler", "")
                .filter(record -> record.path("status_id").asInt(0) == 3)
                .filter(record -> record.path("status").asString().equals("New"))
                .count();
    }

    /** The entries of the list at a JSON pointer, if the report is JSON of this format. */
    private Stream<JsonNode> entries(JsonNode expected, String format, String pointer) throws IOException {
        return expected.get("format").asString().equals(format)
                        && expected.get("file").asString().endsWith(".json")
                ? JsonMapper.shared().readTree(bytes(expected)).at(pointer).valueStream()
                : Stream.empty();
    }

    private static void checkSpots(JsonNode spots, List<JsonNode> records) {
        for (JsonNode spot : spots) {
            assertThat(records.stream()
                            .anyMatch(record -> spot.valueStream()
                                    .allMatch(text -> record.toString().contains(text.asString()))))
                    .as("a record with %s", spot)
                    .isTrue();
        }
    }

    private static List<String> updateTimes(Client tenant) {
        return Client.texts(tenant.all("/findings?status=open,resolved&limit=1000", "findings"), "updatedAt");
    }

    private static List<JsonNode> details(Client tenant) {
        return Stream.of(ServedKind.values())
                .flatMap(served -> served.ids(tenant, "").stream()
                        .<JsonNode>map(id -> tenant.get(served.path + "/" + id)
                                .ok()
                                .withObject("finding")
                                .put("kind", served.name())))
                .toList();
    }

    private Stream<JsonNode> expectations() {
        return JsonMapper.shared().readTree(corpus.resolve("expected.json")).valueStream();
    }

    private boolean isBlank(JsonNode expected) throws IOException {
        return BLANK.contains(new String(bytes(expected), UTF_8).strip());
    }

    private byte[] bytes(JsonNode expected) throws IOException {
        return Files.readAllBytes(corpus.resolve(expected.get("file").asString()));
    }
}
