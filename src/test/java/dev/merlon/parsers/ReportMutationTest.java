package dev.merlon.parsers;

import static dev.merlon.parsers.Recording.DETECT;
import static dev.merlon.parsers.Recording.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Rounds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

@ParameterizedClass
@ValueSource(
        strings = {
            "code-review.sarif",
            "generic.json",
            "bandit.json",
            "gosec.json",
            "sonarqube.json",
            "detect-secrets.json",
            "kube-bench.json",
            "inspector.json",
            "trivy-operator.json",
            "semgrep.json",
            "trivy.json",
            "grype.json",
            "osv-scanner.json",
            "gitleaks.json",
            "trufflehog.jsonl",
            "checkov.json",
            "scorecard.json",
            "cyclonedx.json",
            "spdx.json",
            "spdx-3.json",
            "syft.json",
            "snyk.json",
            "dependabot.json",
            "dependency-check.json",
            "npm-audit.json",
            "yarn-audit.jsonl",
            "yarn-npm-audit.jsonl",
            "pip-audit.json",
            "cargo-audit.json",
            "govulncheck.jsonl",
            "gitlab.json",
            "defectdojo-export.json",
            "dependency-track-export.json",
            "openvex.json",
            "csaf.json",
            "cyclonedx-vex.json",
            "nuclei.json",
            "zap.json",
            "prowler.json",
            "asff.json",
            "kubescape.json",
            "trivy-kubernetes.json"
        })
class ReportMutationTest {
    private static final JsonMapper MAPPER = new JsonMapper();
    private static final int ROUNDS = Rounds.of(250);
    private static final List<Object> ODD_VALUES = Arrays.asList(
            null,
            true,
            -1,
            0,
            1e99,
            Integer.MAX_VALUE,
            "",
            " ",
            "\0",
            "%",
            "/",
            "..",
            "file:",
            "C:",
            "'",
            "a=\"",
            "{0}",
            "token: '\\",
            List.of(),
            List.of(List.of(1)),
            Map.of(),
            Map.of("index", 0),
            Map.of("id", "a", "uri", "/", "text", "{9}"));
    private static final List<String> NAMES = List.of(
            "rule",
            "ruleIndex",
            "toolComponent",
            "extensions",
            "taxa",
            "taxonomies",
            "relationships",
            "artifacts",
            "invocations",
            "originalUriBaseIds",
            "uriBaseId",
            "contextRegion",
            "arguments",
            "suppressions",
            "fingerprints",
            "partialFingerprints",
            "fixes",
            "automationDetails",
            "dataflow_trace",
            "errors");

    private final Random random = new Random(1);
    private final byte[] example;

    ReportMutationTest(String name) throws IOException {
        Path file = Path.of("docs/examples", name);
        example = name.endsWith(".jsonl")
                ? ("[" + String.join(",", Files.readAllLines(file)) + "]").getBytes(UTF_8)
                : Files.readAllBytes(file);
    }

    @Test
    void exampleIsReadWithoutComplaint() {
        Recording recording = readBytes(example);

        int exported =
                recording.export == null ? 0 : recording.export.findings().size();
        assertThat(recording.observations.size() + recording.listed.size() + recording.statements.size() + exported)
                .isGreaterThan(1);
        assertThat(recording.skips).isEmpty();
        assertThat(recording.warnings).isEmpty();
    }

    @Test
    void orderOfKeysChangesNothing() {
        String expected = MAPPER.writeValueAsString(readBytes(example).observations);
        for (int round = 0; round < 20; round++) {
            assertThat(MAPPER.writeValueAsString(readBytes(rewritten(0)).observations))
                    .isEqualTo(expected);
        }
    }

    @Test
    void damagedBytesAreReadOrRejected() {
        for (int round = 0; round < ROUNDS; round++) {
            byte[] damaged = example.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            assertReadOrRejected(damaged);
        }
    }

    @Test
    void valuesOfAnyTypeAreReadOrRejected() {
        for (int round = 0; round < ROUNDS; round++) {
            assertReadOrRejected(rewritten(0.05));
        }
    }

    private static Recording readBytes(byte[] report) {
        return read(new ReportReader(), report, DETECT);
    }

    private static void assertReadOrRejected(byte[] report) {
        try {
            assertThat(readBytes(report).observations.toString()).doesNotContain("\0");
        } catch (ReportException error) {
            assertThat(error).hasMessageNotContaining("not-a-real-password");
        }
    }

    private byte[] rewritten(double damage) {
        return MAPPER.writeValueAsBytes(rewrite(MAPPER.readValue(example, Object.class), damage));
    }

    private Object rewrite(Object value, double damage) {
        if (random.nextDouble() < damage) {
            return pick(ODD_VALUES);
        }
        if (value instanceof Map<?, ?> object) {
            List<Object> names = new ArrayList<>(object.keySet());
            Collections.shuffle(names, random);
            Map<Object, Object> shuffled = new LinkedHashMap<>();
            names.forEach(name -> shuffled.put(name, rewrite(object.get(name), damage)));
            while (random.nextDouble() < 10 * damage) {
                shuffled.put(pick(NAMES), pick(ODD_VALUES));
            }
            return shuffled;
        }
        return value instanceof List<?> array
                ? array.stream().map(element -> rewrite(element, damage)).toList()
                : value;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
