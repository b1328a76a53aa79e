package dev.merlon.imports.migration;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.merlon.imports.migration.LooseMatcher.Candidate;
import dev.merlon.imports.migration.LooseMatcher.Link;
import dev.merlon.parsers.input.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Links one tool's findings in files of one name, or at one URL or resource. It first works out which of the scanner's
 * files and rules each migrated finding means, and leaves the findings of one rule in one file to {@link LineLinker}.
 */
final class RuleLinker {
    /** Titles are searched for one another only among this many results, which keeps the work linear. */
    private static final int MAX_COMPARED = 200;

    /** A peer may shorten a title, so only its start is compared. */
    private static final int TITLE_START = 60;

    private static final int MIN_RULE_LENGTH = 4;
    private static final int MIN_TITLE_LENGTH = 8;

    private RuleLinker() {}

    static List<Link> link(List<Candidate> migrated, List<Candidate> scanned) {
        ListMultimap<String, Candidate> scannedByPath =
                Multimaps.index(scanned, each -> each.identity().path());
        ListMultimap<String, Candidate> migratedByPath = byScannedPath(migrated, scannedByPath.keySet());
        List<Link> links = new ArrayList<>();
        for (String path : migratedByPath.keySet()) {
            ListMultimap<String, Candidate> scannedByRule = Multimaps.index(
                    scannedByPath.get(path), each -> each.identity().rule());
            ListMultimap<String, Candidate> migratedByRule =
                    byScannedRule(ofOneFile(migratedByPath.get(path), path), scannedByRule);
            migratedByRule
                    .keySet()
                    .forEach(rule -> links.addAll(LineLinker.link(migratedByRule.get(rule), scannedByRule.get(rule))));
        }
        return links;
    }

    /**
     * A peer keeps the scanner's own path, which may start in another folder than the repository's top. So a path that
     * the scan lacks means the one that ends alike, if there is exactly one and it has no migrated findings of its own.
     */
    private static ListMultimap<String, Candidate> byScannedPath(List<Candidate> migrated, Set<String> scannedPaths) {
        Set<String> migratedPaths =
                migrated.stream().map(each -> each.identity().path()).collect(Collectors.toSet());
        SetMultimap<String, String> unclaimedByEnding = HashMultimap.create();
        for (String path : Sets.difference(scannedPaths, migratedPaths)) {
            endingsOf(path).forEach(ending -> unclaimedByEnding.put(ending, path));
        }
        ListMultimap<String, Candidate> byPath =
                MultimapBuilder.linkedHashKeys().arrayListValues().build();
        for (Candidate each : migrated) {
            String path = each.identity().path();
            Set<String> longer = unclaimedByEnding.get(path);
            Optional<String> meant = scannedPaths.contains(path)
                    ? Optional.of(path)
                    : longer.size() == 1
                            ? longer.stream().findFirst()
                            : endingsOf(path).stream()
                                    .filter(ending -> scannedPaths.contains(ending) && !migratedPaths.contains(ending))
                                    .findFirst();
            meant.ifPresent(scannedPath -> byPath.put(scannedPath, each));
        }
        return byPath;
    }

    /** Returns the path, and then what is left of it without each further folder. */
    private static List<String> endingsOf(String path) {
        List<String> endings = new ArrayList<>(List.of(path));
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            endings.add(path.substring(slash + 1));
        }
        return endings;
    }

    /** The scans of two folders both report "Dockerfile". If one of them is this scan's CI job, only its file is meant. */
    private static List<Candidate> ofOneFile(List<Candidate> migrated, String scannedPath) {
        boolean isAmbiguous = !migrated.get(0).identity().path().equals(scannedPath)
                && migrated.stream().anyMatch(Candidate::isPreferred);
        return isAmbiguous ? migrated.stream().filter(Candidate::isPreferred).toList() : migrated;
    }

    /** Many of DefectDojo's parsers drop the rule's id, and put it or the scanner's own title into a longer title. */
    private static ListMultimap<String, Candidate> byScannedRule(
            List<Candidate> migrated, ListMultimap<String, Candidate> scannedByRule) {
        Map<String, String> rulesByTitle = new HashMap<>();
        scannedByRule.forEach(
                (rule, now) -> rulesByTitle.putIfAbsent(now.identity().title(), rule));
        List<LooseIdentity> compared = scannedByRule.values().stream()
                .map(Candidate::identity)
                .limit(MAX_COMPARED)
                .sorted(Comparator.comparingInt(now -> -now.rule().length()))
                .toList();
        ListMultimap<String, Candidate> byRule =
                MultimapBuilder.linkedHashKeys().arrayListValues().build();
        for (Candidate each : migrated) {
            LooseIdentity old = each.identity();
            // A finding with the scanner's own message has the scanner's own rule too.
            boolean hasOwnRule =
                    old.type() == LooseIdentity.Type.CODE && !old.message().isEmpty();
            Optional<String> rule = scannedByRule.containsKey(old.rule())
                    ? Optional.of(old.rule())
                    : hasOwnRule
                            ? Optional.empty()
                            : Optional.ofNullable(rulesByTitle.get(old.title()))
                                    .or(() -> compared.stream()
                                            .filter(now -> isNamedIn(old.title(), now) || isSecretOnSameLine(old, now))
                                            .map(LooseIdentity::rule)
                                            .findFirst());
            rule.ifPresent(scannedRule -> byRule.put(scannedRule, each));
        }
        return byRule;
    }

    /** Some parsers keep only a description of a secret's rule, which the scanner's result does not have. */
    private static boolean isSecretOnSameLine(LooseIdentity old, LooseIdentity now) {
        return old.type() == LooseIdentity.Type.SECRET
                && now.type() == old.type()
                && old.line() > 0
                && old.line() == now.line();
    }

    private static boolean isNamedIn(String title, LooseIdentity result) {
        String letters = CharMatcher.inRange('0', '9').removeFrom(title);
        return (result.rule().length() >= MIN_RULE_LENGTH && title.contains(result.rule()))
                || overlaps(title, result.title())
                || overlaps(letters, result.message());
    }

    private static boolean overlaps(String one, String other) {
        return Math.min(one.length(), other.length()) >= MIN_TITLE_LENGTH
                && (one.contains(Text.cut(other, TITLE_START)) || other.startsWith(one));
    }
}
