package dev.merlon.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.benchmark.Latency.Request;
import dev.merlon.testing.Client;
import dev.merlon.testing.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.json.JsonMapper;

/**
 * Times reads before and after a tenant grows tenfold. Each size has its own server. Nothing is vacuumed or analyzed by
 * hand.
 */
record Growth(Node small, Node large, Estate estate) {
    /** A folder for the data that outlives the run. A later run reuses what it finds there. */
    private static final String KEPT_FOLDER = System.getProperty("benchmark.keep", "");

    private static final int WARM_UP_ROUNDS = Math.max(50, Benchmark.size(700));
    private static final List<String> WARM_UP_PATHS =
            List.of("/findings", "/findings?sortBy=time", "/findings?kind=code&sortBy=dueAt", "/sast/findings");

    static void measure(Path temporary) throws Exception {
        Map<String, Consumer<Growth>> reads = new LinkedHashMap<>();
        reads.put("filters", FilteredPages::measure);
        reads.put("facets", FacetSpeed::measure);
        reads.put("developer", DeveloperPages::measure);
        reads.put("console", ConsolePages::measure);
        reads.put("walk", ListWalk::measure);
        reads.put("others", OtherReads::measure);
        List<Consumer<Growth>> chosen = Benchmark.chosen("benchmark.reads", reads);

        Path folder = KEPT_FOLDER.isEmpty()
                ? temporary
                : Files.createDirectories(Path.of(KEPT_FOLDER).toAbsolutePath());
        Estate estate = fillOrReuse(folder, temporary);
        if (!KEPT_FOLDER.isEmpty()) {
            printHowToServe(folder.resolve("large"), estate.admin());
        }
        try (Node small = new Node(folder.resolve("small"));
                Node large = new Node(folder.resolve("large"))) {
            Growth growth = new Growth(small, large, estate);
            growth.describe(small, Estate.SMALL);
            growth.describe(large, Estate.LARGE);
            growth.warmUp();
            chosen.forEach(read -> read.accept(growth));
        }
    }

    /** The figure is the time at the larger size, and the baseline is the time at the smaller one. */
    Latency.Pair atBothSizes(Client caller, String path) {
        return Latency.compare(new Request(large.serving(caller), path), new Request(small.serving(caller), path));
    }

    private static Estate fillOrReuse(Path folder, Path reports) throws Exception {
        Path saved = folder.resolve("estate-" + Estate.LARGE.findings() + ".json");
        if (Files.exists(saved)) {
            return JsonMapper.shared().readValue(saved, Estate.class);
        }
        if (Files.exists(folder.resolve("small")) || Files.exists(folder.resolve("large"))) {
            throw new IllegalArgumentException(
                    folder + " has data of another size, or of a run that did not finish filling");
        }
        Estate estate;
        try (Node node = new Node(folder.resolve("small"))) {
            estate = EstateFiller.create(node, reports);
        }
        assertThat(new ProcessBuilder("cp", "-a", "small", "large")
                        .directory(folder.toFile())
                        .inheritIO()
                        .start()
                        .waitFor())
                .isZero();
        try (Node node = new Node(folder.resolve("large"))) {
            EstateFiller.grow(node, estate, reports);
        }
        JsonMapper.shared().writeValue(saved, estate);
        return estate;
    }

    private static void printHowToServe(Path data, Client admin) {
        Figures.note("the data stays in %s. After this run, serve the larger size with:", data.getParent());
        Figures.note(
                "MERLON_DATA_DIR=%s MERLON_MASTER_KEY=%s MERLON_RATE_LIMIT=0 java -Xmx512m -jar %s",
                data, Server.MASTER_KEY, Node.JAR);
        Figures.note(
                "curl -H 'Host: %s' -H 'Authorization: Bearer %s' http://127.0.0.1:8080/findings",
                admin.host(), admin.token());
    }

    private void describe(Node node, Estate.Size size) throws Exception {
        Client admin = node.serving(estate.admin());
        Figures.note(
                "%,d findings in %,d repositories take %s, and are served on port %d",
                size.findings(),
                size.repositories(),
                node.sql("select pg_size_pretty(pg_database_size(current_database()))")
                        .get(0),
                admin.port());
        Figures.note(
                "the default view has %s",
                admin.get("/findings/facets?by=kind&by=status").ok().get("facets"));
    }

    private void warmUp() {
        for (int round = 0; round < WARM_UP_ROUNDS; round++) {
            for (Node node : List.of(small, large)) {
                WARM_UP_PATHS.forEach(path -> Latency.answered(new Request(node.serving(estate.admin()), path)));
            }
        }
        small.settle();
        large.settle();
    }
}
