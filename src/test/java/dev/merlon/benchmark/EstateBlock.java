package dev.merlon.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.benchmark.Estate.Size;
import dev.merlon.testing.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Scans and triages ten repositories, a cloud account and their images. The counts below add up to 5,000 findings, and
 * each is multiplied by the scale. A repository is called by its position in the block, from 0 to 9.
 */
final class EstateBlock {
    /** Their findings get tickets in one repository of each block. */
    static final List<String> TICKETED_RULES = List.of("rule-100", "rule-101");

    private static final List<Integer> CODE = List.of(1200, 200, 200, 200, 400, 200, 200, 200, 200, 400);
    private static final List<Integer> HALF_FIXED = List.of(4, 9);
    private static final List<Integer> WITH_DEPENDENCIES = List.of(1, 3, 5, 7, 9);
    private static final int DEPENDENCIES = 140;
    private static final List<Integer> WITH_SECRETS = List.of(0, 8);
    private static final int SECRETS = 75;
    private static final int CLOUD = 449;
    private static final int ADDED_BY_BRANCH = 125;
    private static final int ADDED_BY_PULL_REQUEST = 125;
    private static final int SMALL_IMPORTS = 5;
    private static final int RESULTS_PER_SMALL_IMPORT = 10;

    /** The numbers of results that no full scan of a default branch has start at these. */
    private static final int FIRST_OF_SIDE_BRANCH = 100_000;

    private static final int FIRST_OF_SMALL_IMPORTS = 200_000;

    private static final int DAYS_OF_HISTORY = 180;

    /** A pull request that was last scanned 30 days ago would be archived. */
    private static final int DAYS_OF_SIDE_BRANCHES = 14;

    private final Client admin;
    private final Estate estate;
    private final Path codeReport;
    private final int block;
    private final int scaleBefore;
    private final int scale;
    private int imports;

    /** {@code scaleBefore} is 0 for a block that is new. */
    EstateBlock(Client admin, Estate estate, Path folder, int block, int scaleBefore, int scale) {
        this.admin = admin;
        this.estate = estate;
        this.codeReport = folder.resolve("block-" + block + ".sarif");
        this.block = block;
        this.scaleBefore = scaleBefore;
        this.scale = scale;
    }

    /** Returns the number of imports. */
    int fill() throws IOException {
        for (int position = 0; position < Size.REPOSITORIES_PER_BLOCK; position++) {
            scanDefaultBranch(position);
        }
        scanSideBranch(1, "branch=release-" + block, ADDED_BY_BRANCH);
        scanSideBranch(2, "branch=feature-" + block + "&pullRequest=" + (1 + block % 20), ADDED_BY_PULL_REQUEST);
        send("", scanTime(block, DAYS_OF_HISTORY), ScannerReports.cloud(block, CLOUD * scale));
        for (int n = scaleBefore; n < scale; n++) {
            int image = block * Estate.LARGE.scale() + n;
            // Half of the images belong to a repository.
            send(
                    image % 2 == 0 ? "repository=" + name(0) : "",
                    scanTime(image, DAYS_OF_HISTORY),
                    ScannerReports.image(image));
        }
        for (int n = SMALL_IMPORTS * scaleBefore; n < SMALL_IMPORTS * scale; n++) {
            scanChangedFile(n);
        }
        triage();
        Files.delete(codeReport);
        return imports;
    }

    private void scanDefaultBranch(int position) throws IOException {
        String target = "branch=main&repository=" + name(position);
        Instant time = scanTime(number(position), DAYS_OF_HISTORY);
        int results = CODE.get(position) * scale;
        if (HALF_FIXED.contains(position)) {
            int known = CODE.get(position) * scaleBefore;
            send(target, time, code(position, IntStream.range(0, results).filter(n -> n >= known || n % 2 == 0)));
            send(
                    target,
                    time.plus(Duration.ofHours(12)),
                    code(position, IntStream.range(0, results).filter(n -> n % 2 == 0)));
        } else {
            send(target, time, code(position, IntStream.range(0, results)));
        }
        if (WITH_DEPENDENCIES.contains(position)) {
            send(target, time, ScannerReports.dependencies(number(position), DEPENDENCIES * scale));
        }
        if (WITH_SECRETS.contains(position)) {
            send(target, time, ScannerReports.secrets(number(position), SECRETS * scale));
        }
    }

    /** The scan has all of the default branch's code findings, and some of its own. */
    private void scanSideBranch(int position, String ref, int added) throws IOException {
        IntStream results = IntStream.concat(
                IntStream.range(0, CODE.get(position) * scale),
                IntStream.range(FIRST_OF_SIDE_BRANCH, FIRST_OF_SIDE_BRANCH + added * scale));
        send(
                ref + "&repository=" + name(position),
                scanTime(number(position), DAYS_OF_SIDE_BRANCHES),
                code(position, results));
    }

    private void scanChangedFile(int n) throws IOException {
        int position = (block + n) % Size.REPOSITORIES_PER_BLOCK;
        int first = FIRST_OF_SMALL_IMPORTS + n * RESULTS_PER_SMALL_IMPORT;
        send(
                "branch=main&partial=true&category=changes&repository=" + name(position),
                scanTime(number(position), DAYS_OF_HISTORY).plus(Duration.ofMinutes(1 + n)),
                code(position, IntStream.range(first, first + RESULTS_PER_SMALL_IMPORT)));
    }

    private void triage() {
        act(
                3,
                "path",
                List.of("src/api/**"),
                Map.of(
                        "action",
                        "allowlist",
                        "allowlistType",
                        "UserAssumeRisk",
                        "allowlistReason",
                        "Accepted until the rewrite",
                        "expiresAt",
                        estate.daysAfterFilling(30 + 37 * block % DAYS_OF_HISTORY)));
        act(
                5,
                "path",
                List.of("src/web/**"),
                Map.of(
                        "action",
                        "allowlist",
                        "allowlistType",
                        "UserFalsePositive",
                        "allowlistReason",
                        "The value is a constant"));
        act(
                6,
                "path",
                List.of("src/api/**", "src/search/**"),
                Map.of("action", "assign", "assignee", "developer-" + block % 20 + "@example.com"));
        act(7, "ruleId", TICKETED_RULES, Map.of("action", "ticket"));
    }

    /** Each action is small enough to be applied while the request waits. */
    private void act(int position, String filter, List<String> values, Map<String, Object> action) {
        Map<String, Object> body = new HashMap<>(action);
        body.put("filter", Map.of("repository", List.of(name(position)), filter, values));
        assertThat(admin.post("/findings/actions", body).okInt("/changed"))
                .as("%s", body)
                .isPositive();
    }

    private byte[] code(int position, IntStream results) throws IOException {
        return Files.readAllBytes(
                Report.of(codeReport, "scanner-" + position % 3, results).file());
    }

    private void send(String target, Instant scannedAt, byte[] report) {
        admin.upload("%s&commit=c%d&scannedAt=%s".formatted(target, scannedAt.getEpochSecond(), scannedAt), report)
                .ok();
        imports++;
    }

    /**
     * Spreads subjects evenly over past days. A subject grows a day after its first scan, so that findings have the same
     * ages at both sizes.
     */
    private Instant scanTime(int subject, int days) {
        return estate.daysAfterFilling(-3 - 37 * subject % days + (scaleBefore == 0 ? 0 : 1))
                .plusSeconds(subject);
    }

    private int number(int position) {
        return block * Size.REPOSITORIES_PER_BLOCK + position;
    }

    private String name(int position) {
        return Estate.repository(number(position));
    }
}
