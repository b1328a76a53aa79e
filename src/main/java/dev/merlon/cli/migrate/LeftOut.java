package dev.merlon.cli.migrate;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a migration could not carry over for one cause.
 *
 * @param count how many findings or projects it concerns; 0 if that is not known
 * @param items their names
 */
public record LeftOut(String cause, long count, List<String> items) {
    /** Adds up those with the same cause. */
    static List<LeftOut> byCause(Stream<LeftOut> all) {
        return all.collect(Collectors.groupingBy(LeftOut::cause, TreeMap::new, Collectors.toList())).entrySet().stream()
                .map(same -> new LeftOut(
                        same.getKey(),
                        same.getValue().stream().mapToLong(LeftOut::count).sum(),
                        same.getValue().stream()
                                .flatMap(each -> each.items.stream())
                                .toList()))
                .toList();
    }

    Map<String, Object> toJson() {
        return new TreeMap<>(Map.of("cause", cause, "count", count, "items", items));
    }
}
