package dev.merlon.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The time from {@code java -jar} to the first 200 of the readiness probe. */
final class StartTime {
    private static final int RUNS = 3;

    private StartTime() {}

    static void measure(Path folder) throws Exception {
        List<Double> first = new ArrayList<>();
        List<Double> again = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            for (List<Double> times : List.of(first, again)) {
                try (Node node = new Node(folder.resolve("data" + run))) {
                    times.add(node.secondsToReady);
                }
            }
        }
        new Figures("Start, median of " + RUNS, "s", "restart", "first start")
                .withoutGoal("java -jar to ready", Figures.median(again), Figures.median(first));
    }
}
