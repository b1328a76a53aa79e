package dev.merlon.findings.migration;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.merlon.domain.Kind;
import dev.merlon.findings.advisories.AdvisoryBackfill;
import dev.merlon.findings.decisions.DecisionCopy;
import dev.merlon.findings.decisions.TriageService;
import dev.merlon.findings.migration.MigratedReportRepository.Dated;
import dev.merlon.findings.migration.SuccessionRepository.AdvisoryToCopy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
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
 * Hands a migrated finding's history on to a real finding with another id. That is needed where the two are not one to
 * one: an image has the advisories of many migrated packages, and a package may turn out to be in two manifests.
 */
@Service
@Transactional(propagation = Propagation.MANDATORY)
public class SuccessionService {
    private final SuccessionRepository repository;
    private final MigratedReportRepository findings;
    private final MigratedRecordRepository records;
    private final AdvisoryBackfill advisories;
    private final TriageService triage;

    SuccessionService(
            SuccessionRepository repository,
            MigratedReportRepository findings,
            MigratedRecordRepository records,
            AdvisoryBackfill advisories,
            TriageService triage) {
        this.repository = repository;
        this.findings = findings;
        this.records = records;
        this.advisories = advisories;
        this.triage = triage;
    }

    /** Copies first-seen dates, decisions and comments. The caller holds the locks, and refreshes the successors. */
    public void handOn(List<Succession> successions) {
        Map<UUID, Dated> known = Maps.uniqueIndex(
                findings.findDated(successions.stream()
                        .flatMap(each -> Stream.of(each.migratedId(), each.successorId()))
                        .collect(Collectors.toSet())),
                Dated::id);
        findings.insertOrBackdate(backdated(successions, known));

        List<AdvisoryToCopy> toCopy = repository.findAdvisories(successions);
        List<AdvisoryBackfill.Row> rows = advisories.add(
                toCopy.stream().map(each -> onSuccessor(each, known)).toList());
        List<DecisionCopy> copies = new ArrayList<>();
        Set<Succession> withAdvisories = new HashSet<>();
        for (int index = 0; index < toCopy.size(); index++) {
            AdvisoryToCopy advisory = toCopy.get(index);
            Succession succession = advisory.succession();
            withAdvisories.add(succession);
            if (advisory.isDecided()) {
                copies.add(new DecisionCopy(
                        succession.migratedId(), advisory.number(), succession.successorId(), rows.get(index)));
            }
        }
        successions.stream()
                .filter(each -> !withAdvisories.contains(each))
                .map(each -> new DecisionCopy(each.migratedId(), null, each.successorId(), AdvisoryBackfill.Row.NONE))
                .forEach(copies::add);

        // This comes before the history is copied, since it asks the successor's own history whether anyone has
        // decided.
        triage.migratedDecisions().copy(copies);
        repository.copyHistory(successions);
        records.copy(successions);
    }

    private static Collection<Dated> backdated(List<Succession> successions, Map<UUID, Dated> known) {
        Map<UUID, Dated> backdated = new HashMap<>();
        for (Succession succession : successions) {
            Dated successor = backdated.getOrDefault(succession.successorId(), known.get(succession.successorId()));
            Instant time = requireNonNull(known.get(succession.migratedId())).firstSeenAt();
            if (time.isBefore(requireNonNull(successor).firstSeenAt())) {
                backdated.put(successor.id(), new Dated(successor.id(), successor.kind(), successor.subjectId(), time));
            }
        }
        return backdated.values();
    }

    private static AdvisoryBackfill.Known onSuccessor(AdvisoryToCopy advisory, Map<UUID, Dated> known) {
        UUID successor = advisory.succession().successorId();
        boolean isImage = requireNonNull(known.get(successor)).kind() == Kind.CONTAINER;
        String packageKey = advisory.packageKey().isEmpty() ? advisory.packageName() : advisory.packageKey();
        return new AdvisoryBackfill.Known(successor, isImage ? packageKey : "", advisory.ids(), advisory.firstSeenAt());
    }
}
