package dev.merlon.peers;

import dev.merlon.domain.versions.Versions;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Picks the version of a project that stands for its repository, by being the default branch. */
final class CurrentVersion {
    private static final Pattern COMMIT = Pattern.compile("\\p{XDigit}{7,64}");

    /** A label and a number, as in {@code v1.2} or {@code release-7}. */
    private static final Pattern NUMBERED = Pattern.compile("(\\D*?)[vV]?(\\d.*)");

    private CurrentVersion() {}

    /** Returns the version that is marked as latest, or else the successor of the first. The list is oldest first. */
    static Optional<PeerProject> of(List<PeerProject> versions) {
        return versions.stream()
                .filter(PeerProject::isLatest)
                .findFirst()
                .or(() -> versions.stream()
                        .reduce((current, next) -> succeeds(next.version(), current.version()) ? next : current));
    }

    /** A version of another kind, such as {@code PR-12} beside {@code 1.4}, succeeds nothing. */
    private static boolean succeeds(String newer, String older) {
        boolean isCommit = COMMIT.matcher(newer).matches();
        if (isCommit || COMMIT.matcher(older).matches()) {
            return isCommit && COMMIT.matcher(older).matches();
        }
        Matcher next = NUMBERED.matcher(newer);
        Matcher current = NUMBERED.matcher(older);
        return next.matches()
                && current.matches()
                && next.group(1).equals(current.group(1))
                && Versions.compare("maven", next.group(2), current.group(2)) > 0;
    }
}
