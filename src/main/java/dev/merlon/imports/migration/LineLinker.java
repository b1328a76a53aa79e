package dev.merlon.imports.migration;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.merlon.imports.migration.LooseMatcher.Candidate;
import dev.merlon.imports.migration.LooseMatcher.Link;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Links the findings of one rule in one file, whose lines may have moved since the peer's last scan. */
final class LineLinker {
    /** How many lines a finding may have moved if nothing but its position tells it from the others. */
    private static final int MAX_UNCONFIRMED_SHIFT = 50;

    /** These two keep the work linear: how many neighbours are tried, and how often a gap is divided again. */
    private static final int NEIGHBOURS = 20;

    private static final int MAX_DEPTH = 12;

    /** How far some findings have moved, and how many have moved by just that. */
    private record Shift(int lines, int votes) {}

    private final List<Candidate> migrated;
    private final List<Candidate> scanned;
    private final List<Link> links = new ArrayList<>();
    private final Set<Candidate> linked = Sets.newIdentityHashSet();

    private LineLinker(List<Candidate> migrated, List<Candidate> scanned) {
        this.migrated = migrated;
        this.scanned = scanned;
    }

    static List<Link> link(List<Candidate> migrated, List<Candidate> scanned) {
        boolean isByLastLine =
                migrated.stream().allMatch(each -> each.identity().isAtLastLine());
        LineLinker linker = new LineLinker(
                migrated,
                isByLastLine ? scanned.stream().map(Candidate::atLastLine).toList() : scanned);
        // From the strongest evidence to the weakest: the same code, the same message, and then only the position.
        linker.alignAlike(each -> each.code().isEmpty() ? "" : each.code() + "\n" + each.message());
        linker.alignAlike(LooseIdentity::code);
        linker.alignAlike(LooseIdentity::message);
        linker.alignAlike(each -> "any");
        linker.linkClosed();
        return linker.links;
    }

    /** Aligns the open findings that are left and have the same value. An empty value is like no other. */
    private void alignAlike(Function<LooseIdentity, String> valueOf) {
        Function<List<Candidate>, ListMultimap<String, Candidate>> group = side -> Multimaps.index(
                side.stream()
                        .filter(each -> !each.isClosed() && !linked.contains(each))
                        .iterator(),
                each -> valueOf.apply(each.identity()));
        ListMultimap<String, Candidate> old = group.apply(migrated);
        ListMultimap<String, Candidate> now = group.apply(scanned);
        for (String value : old.keySet()) {
            if (!value.isEmpty()) {
                align(byLine(old.get(value)), byLine(now.get(value)), 0);
            }
        }
    }

    /** Links the lines that moved by the most common distance, and then does the same in each gap between those. */
    private void align(
            NavigableMap<Integer, List<Candidate>> old, NavigableMap<Integer, List<Candidate>> now, int depth) {
        if (old.isEmpty() || now.isEmpty()) {
            return;
        }
        Shift shift = mostCommonShift(old.navigableKeySet(), now.navigableKeySet());
        boolean isConfirmed = shift.votes > 1 || shift.lines == 0;
        if ((!isConfirmed || depth == MAX_DEPTH) && old.size() == now.size()) {
            Streams.forEachPair(
                    old.values().stream(), now.values().stream(), (before, after) -> linkOnLine(before, after, false));
            return;
        }
        if (depth == MAX_DEPTH || (!isConfirmed && Math.abs(shift.lines) > MAX_UNCONFIRMED_SHIFT)) {
            return;
        }
        List<Integer> anchors = old.keySet().stream()
                .filter(line -> now.containsKey(line + shift.lines))
                .toList();
        int previous = anchors.get(0);
        align(old.headMap(previous, false), now.headMap(previous + shift.lines, false), depth + 1);
        for (int line : anchors) {
            linkOnLine(requireNonNull(old.get(line)), requireNonNull(now.get(line + shift.lines)), isConfirmed);
            align(
                    old.subMap(previous, false, line, false),
                    now.subMap(previous + shift.lines, false, line + shift.lines, false),
                    depth + 1);
            previous = line;
        }
        align(old.tailMap(previous, false), now.tailMap(previous + shift.lines, false), depth + 1);
    }

    /** Compares each line with those at about the same rank, counted from the start and from the end. */
    private static Shift mostCommonShift(Set<Integer> oldLines, Set<Integer> newLines) {
        int[] old = Ints.toArray(oldLines);
        int[] now = Ints.toArray(newLines);
        Multiset<Integer> votes = HashMultiset.create();
        for (int rank = 0; rank < old.length; rank++) {
            int line = old[rank];
            IntStream.of(rank, rank + now.length - old.length)
                    .flatMap(middle -> IntStream.rangeClosed(middle - NEIGHBOURS, middle + NEIGHBOURS))
                    .filter(other -> other >= 0 && other < now.length)
                    .distinct()
                    .forEach(other -> votes.add(now[other] - line));
        }
        // The lines that have not moved count in full, however many findings were added or fixed around them.
        votes.setCount(0, Sets.intersection(oldLines, newLines).size());
        return votes.elementSet().stream()
                .map(lines -> new Shift(lines, votes.count(lines)))
                .max(Comparator.comparingInt(Shift::votes).thenComparingInt(shift -> -Math.abs(shift.lines)))
                .orElseThrow();
    }

    /** A fixed finding is the same flaw only on the very same line. */
    private void linkClosed() {
        NavigableMap<Integer, List<Candidate>> now =
                byLine(scanned.stream().filter(each -> !linked.contains(each)).toList());
        byLine(migrated.stream().filter(each -> !linked.contains(each)).toList())
                .forEach((line, old) -> linkOnLine(old, now.getOrDefault(line, List.of()), false));
    }

    /**
     * Links what is on one line, in order. A surplus joins the first of the other side: a peer merges equal results, and
     * keeps a copy of one result for each differently titled test.
     *
     * @param isShiftConfirmed whether other findings have moved by the same distance
     */
    private void linkOnLine(List<Candidate> old, List<Candidate> now, boolean isShiftConfirmed) {
        boolean isOneToOne = old.size() == 1 && now.size() == 1;
        // Without a line, the findings are in one place only if the key says where that is.
        boolean isOnePlace = old.stream()
                .map(Candidate::identity)
                .allMatch(each -> each.line() > 0
                        || each.type() == LooseIdentity.Type.WEB
                        || (each.key() != LooseIdentities.NO_LOCATION
                                && !each.message().isEmpty()));
        if (now.isEmpty() || !(isOneToOne || isOnePlace)) {
            return;
        }
        for (int index = 0; index < Math.max(old.size(), now.size()); index++) {
            Candidate before = old.get(index < old.size() ? index : 0);
            Candidate after = now.get(index < now.size() ? index : 0);
            boolean isOtherFile = index >= now.size()
                    && !before.identity().path().equals(after.identity().path());
            boolean isOtherSecret = index >= old.size() && after.identity().type() == LooseIdentity.Type.SECRET;
            if (!isOtherFile && !isOtherSecret && !differs(before.identity(), after.identity())) {
                links.add(new Link(before, after, !isUnchanged(before.identity(), after.identity(), isShiftConfirmed)));
                linked.addAll(List.of(before, after));
            }
        }
    }

    private static boolean isUnchanged(LooseIdentity old, LooseIdentity now, boolean isShiftConfirmed) {
        return (old.code().isEmpty() || now.code().isEmpty())
                ? (isShiftConfirmed || old.line() == now.line())
                : old.code().equals(now.code());
    }

    /** One side may quote only a part of the code that the other quotes. The same code outweighs a reworded message. */
    private static boolean differs(LooseIdentity old, LooseIdentity now) {
        // A cloud resource's account and region, as far as both sides know them.
        if (!old.name().startsWith(now.name()) && !now.name().startsWith(old.name())) {
            return true;
        }
        if (!old.code().isEmpty() && !now.code().isEmpty()) {
            return !old.code().contains(now.code()) && !now.code().contains(old.code());
        }
        return !old.message().isEmpty()
                && !now.message().isEmpty()
                && !old.message().equals(now.message());
    }

    private static NavigableMap<Integer, List<Candidate>> byLine(List<Candidate> findings) {
        return findings.stream()
                .collect(Collectors.groupingBy(each -> each.identity().line(), TreeMap::new, Collectors.toList()));
    }
}
