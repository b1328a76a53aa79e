package dev.merlon.findings.advisories;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/**
 * Gives findings the rows of advisories that another server knew of earlier. A row that no report has counts for
 * nothing, but keeps its date and its allowlist for the day on which a scanner reports it.
 */
@Service
@Transactional(propagation = Propagation.MANDATORY)
public class AdvisoryBackfill {
    /** An advisory of a finding. The package key and the ids are written as in {@code finding_advisory}. */
    public record Known(UUID findingId, String packageKey, List<String> ids, Instant firstSeenAt) {}

    /** The rows of one advisory, and all of their ids. */
    public record Row(List<Integer> numbers, Set<String> ids) {
        /** Stands for a finding that has no advisories. */
        public static final Row NONE = new Row(List.of(), Set.of());
    }

    private final AdvisoryRepository repository;

    AdvisoryBackfill(AdvisoryRepository repository) {
        this.repository = repository;
    }

    /** Adds the rows that are missing, and backdates the others. Returns the rows of each advisory, in the same order. */
    public List<Row> add(List<Known> advisories) {
        if (advisories.isEmpty()) {
            return List.of();
        }
        Map<UUID, AdvisoryRows> byFinding =
                repository.loadRows(advisories.stream().map(Known::findingId).collect(Collectors.toSet()));
        advisories.forEach(advisory -> add(advisory, requireNonNull(byFinding.get(advisory.findingId()))));
        repository.save(byFinding.values().stream()
                .flatMap(rows -> rows.changed().stream())
                .toList());
        return advisories.stream()
                .map(advisory -> {
                    AdvisoryRows rows = requireNonNull(byFinding.get(advisory.findingId()));
                    List<Integer> numbers = rows.find(advisory.packageKey(), advisory.ids());
                    Stream<String> ids = numbers.stream().flatMap(number -> rows.get(number).ids().stream());
                    return new Row(numbers, ids.collect(Collectors.toSet()));
                })
                .toList();
    }

    private static void add(Known advisory, AdvisoryRows rows) {
        List<Integer> numbers = rows.find(advisory.packageKey(), advisory.ids());
        if (numbers.isEmpty()) {
            rows.put(AdvisoryRow.undecided(
                    advisory.findingId(),
                    rows.nextNumber(),
                    advisory.packageKey(),
                    advisory.ids(),
                    advisory.firstSeenAt(),
                    false));
        }
        numbers.stream()
                .map(rows::get)
                .filter(row -> advisory.firstSeenAt().isBefore(row.firstSeenAt()))
                .forEach(row -> rows.put(row.withFirstSeenAt(advisory.firstSeenAt())));
    }
}
