package dev.merlon.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import dev.merlon.parsers.ReportReader;
import dev.merlon.testing.Client;
import dev.merlon.testing.ServedKind;
import dev.merlon.testing.Server;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The reports in {@code docs/examples}, as they are and as other tools and systems would save them. */
class ExamplesTest {
    private static final Set<String> VOLATILE = Set.of(
            "id",
            "tenantId",
            "repositoryId",
            "repoId",
            "installationId",
            "createdAt",
            "updatedAt",
            "resolvedAt",
            "scanId",
            "scanInfo",
            "lastSeenScanId",
            "firstSeenAt",
            "lastSeenAt",
            "introducedAt",
            "timeStamp",
            "timestampUnix",
            "repository",
            "repositoryName");

    private final Client tenant = Server.newTenant();

    static List<Path> examples() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("docs/examples"))) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("examples")
    void aByteOrderMarkUtf16CrlfBlankLinesAndReorderedKeysGiveTheSameFindings(Path example) throws IOException {
        String text = Files.readString(example);
        List<String> clean = importAs("clean", text.getBytes(UTF_8));
        Map<String, byte[]> variants = new TreeMap<>(Map.of(
                "marked", ("\uFEFF" + text).getBytes(UTF_8),
                "little", ("\uFEFF" + text).getBytes(StandardCharsets.UTF_16LE),
                "big", text.getBytes(StandardCharsets.UTF_16BE),
                "crlf", text.replace("\n", "\r\n").getBytes(UTF_8)));
        if (!text.startsWith("<")) {
            variants.put("blank", ("\n" + text.replace("\n", "\n\n")).getBytes(UTF_8));
        }
        if (text.startsWith("{") || text.startsWith("[")) {
            variants.put("reordered", reordered(text).getBytes(UTF_8));
        }

        assertThat(clean).isNotEmpty();
        variants.forEach(
                (name, bytes) -> assertThat(importAs(name, bytes)).as(name).isEqualTo(clean));
    }

    @ParameterizedTest
    @MethodSource("examples")
    void aReportUnderAnotherFormatsNameOrCutShortIsRejected(Path example) throws IOException {
        byte[] report = Files.readString(example).strip().getBytes(UTF_8);
        String format = tenant.upload("repository=acme/shop&dryRun=true", report)
                .ok()
                .at("/import/format")
                .asString();

        for (String other : new ReportReader().formats()) {
            if (!other.equals(format)) {
                tenant.upload("repository=acme/shop&format=" + other, report).refused(400, other);
            }
        }
        tenant.upload("repository=acme/shop&format=" + format, "{\"items\": []}".getBytes(UTF_8))
                .refused(400);
        tenant.upload("repository=acme/shop", Arrays.copyOf(report, report.length - 3))
                .refused(400);
        assertThat(tenant.all("/imports", "imports")).isEmpty();
    }

    /** Returns everything that the import stored, without the fields that differ between two repositories. */
    private List<String> importAs(String owner, byte[] report) {
        String repository = "repository=" + owner + "/shop";
        JsonNode receipt = tenant.upload(repository, report).ok().get("import");
        return Streams.concat(
                        Stream.of(ServedKind.values()).flatMap(kind -> kind.list(tenant, repository).stream()),
                        tenant.all("/classifier/deps?" + repository, "dependencies").stream(),
                        Stream.ofNullable(receipt.get("vex")))
                .map(record ->
                        ((ObjectNode) record).without(VOLATILE).without("owner").toString())
                .map(record -> record.replaceAll("\"allowlistedAt\":\"[^\"]*\"", ""))
                .sorted()
                .toList();
    }

    private static String reordered(String json) {
        return JsonMapper.shared()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(JsonMapper.shared().createParser(json))
                .readAll()
                .stream()
                .map(value -> reversed(value).toString())
                .collect(Collectors.joining("\n"));
    }

    private static JsonNode reversed(JsonNode value) {
        if (value.isArray()) {
            return JsonMapper.shared()
                    .createArrayNode()
                    .addAll(value.valueStream().map(ExamplesTest::reversed).toList());
        }
        if (!value.isObject()) {
            return value;
        }
        List<String> names = new ArrayList<>(value.propertyNames());
        Collections.reverse(names);
        ObjectNode object = JsonMapper.shared().createObjectNode();
        names.forEach(name -> object.set(name, reversed(value.get(name))));
        return object;
    }
}
