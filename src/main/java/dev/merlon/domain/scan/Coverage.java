package dev.merlon.domain.scan;

import dev.merlon.domain.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a report proves that its tool scanned. A finding that is missing from the report closes only if it is covered.
 *
 * <p>A parser starts from {@link #everything} and adds each limit that the report shows, as in {@code
 * Coverage.everything().onlyKinds(kinds).onlyRules(rules)}. Limits are tested in the order in which they were added, so
 * put {@link #onlyKinds} before one that reads a kind's details.
 */
public final class Coverage {
    /** After this long without a scan that covers it, a finding is archived and a package leaves the inventory. */
    public static final Duration MAX_UNCOVERED = Duration.ofDays(30);

    private final List<Predicate<KnownFinding>> limits = new ArrayList<>();
    private final HashedNames scope = new HashedNames();
    private @Nullable ScannedFiles files;
    private @Nullable Function<KnownFinding, String> unnamedTarget;
    private Predicate<KnownFinding> mayHaveMoved = finding -> false;
    private boolean checksAdvisories = true;
    private boolean isUnnamedList;

    private Coverage() {}

    public static Coverage everything() {
        return new Coverage();
    }

    public Coverage onlyKinds(Set<Kind> kinds) {
        List<String> ids = kinds.stream().map(Kind::toString).toList();
        return only("kind", ids, finding -> finding.kind().toString());
    }

    /** Limits coverage to the rules that ran, spelt as in {@link Observation#ruleId}. */
    public Coverage onlyRules(Collection<String> ruleIds) {
        return only("rule", ruleIds, KnownFinding::ruleId);
    }

    /** Limits coverage to a folder, for reports whose paths include that folder. Empty means the top folder. */
    public Coverage onlyFolder(String folder) {
        String prefix = folder.isEmpty() ? "" : folder + "/";
        scope.add("folder=" + folder);
        return except(finding -> !finding.path().isEmpty() && !finding.path().startsWith(prefix));
    }

    /**
     * Limits coverage to these files, for a tool that lists every file that it was given. A file that is missing from
     * the list is not covered, unless the lists of the stream's earlier scans show that it was deleted.
     */
    public Coverage onlyFiles(ScannedFiles scanned) {
        files = scanned;
        return this;
    }

    /**
     * Adds any other limit, such as the regions of an account or the frameworks that ran.
     *
     * @param aspect the name of the limit, such as {@code region}
     * @param values the values that the report covers
     * @param valueOf returns a finding's own value
     */
    public Coverage only(String aspect, Collection<String> values, Function<KnownFinding, String> valueOf) {
        HashedNames covered = new HashedNames();
        for (String value : values) {
            covered.add(value);
            scope.add(aspect + "=" + value);
        }
        limits.add(finding -> covered.contains(valueOf.apply(finding)));
        return this;
    }

    public Coverage except(Predicate<KnownFinding> isLeftOut) {
        limits.add(isLeftOut.negate());
        return this;
    }

    /**
     * Marks a report that scanned one target, such as a host, without saying which. It covers the stream's findings
     * only if they all have the same target.
     */
    public Coverage ofUnnamedTarget(Function<KnownFinding, String> targetOf) {
        unnamedTarget = targetOf;
        return this;
    }

    /**
     * Marks a list that says nothing about its origin, such as a pentester's spreadsheet. The stream may also get
     * unrelated lists. So unless the sender gives a category, it covers only the findings of the stream's last list, and
     * only if it shares a result with that list.
     */
    public Coverage ofUnnamedList() {
        isUnnamedList = true;
        return this;
    }

    /**
     * Marks a report that may not have checked its packages against advisories, such as a bare SBOM. It closes a
     * package's finding only if it lists all packages and the flagged version is not among them.
     */
    public Coverage withoutAdvisoryCheck() {
        checksAdvisories = false;
        return this;
    }

    /**
     * Lets these findings move although they are not covered: if the same flaw appears in a new file, the finding
     * follows it. This is for a tool that omits deleted files and unreadable files alike.
     */
    public Coverage allowingMovesOf(Predicate<KnownFinding> findings) {
        mayHaveMoved = findings;
        return this;
    }

    public boolean allowsMoveOf(KnownFinding finding) {
        return mayHaveMoved.test(finding);
    }

    /** Tests every limit except the files and the unnamed target, which need the stream's history. */
    public boolean covers(KnownFinding finding) {
        return limits.stream().allMatch(limit -> limit.test(finding));
    }

    /** Returns the values of all limits. They help to tell this run from other runs of the same tool. */
    public HashedNames scope() {
        return scope;
    }

    public @Nullable ScannedFiles files() {
        return files;
    }

    public @Nullable Function<KnownFinding, String> unnamedTarget() {
        return unnamedTarget;
    }

    public boolean isUnnamedList() {
        return isUnnamedList;
    }

    public boolean checksAdvisories() {
        return checksAdvisories;
    }
}
