package dev.merlon.parsers.mapping;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.domain.CodeDetails;
import dev.merlon.domain.Kind;
import dev.merlon.domain.scan.KnownFinding;
import dev.merlon.parsers.input.ByteCounter;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.JsonCursor;
import dev.merlon.parsers.input.Text;
import java.util.HashMap;
import java.util.Map;

/**
 * Handles tools that only count the results that comments silence, as Bandit does for {@code # nosec}. A silenced
 * result disappears from the report just like a fixed one, and only the count shows the difference.
 */
public final class SilencedCounts {
    private static final int BYTES_PER_FILE = 100;

    private SilencedCounts() {}

    /** Reads Bandit's {@code metrics}: for each file that it opened, how many results {@code # nosec} silenced. */
    public static Map<String, Integer> readBanditMetrics(JsonCursor cursor, ByteCounter retainedBytes) {
        Map<String, Integer> silencedByFile = new HashMap<>();
        cursor.forEachField(name -> {
            String file = Text.clean(name);
            Json counts = cursor.fields(field -> field.equals("nosec") || field.equals("skipped_tests"));
            if (!file.equals("_totals") && file.length() <= 4 * TextLimits.NAME) {
                retainedBytes.add(BYTES_PER_FILE + 2L * file.length());
                silencedByFile.put(file, counts.intOrZero("nosec") + counts.intOrZero("skipped_tests"));
            }
        });
        return silencedByFile;
    }

    /** Whether the finding may have been silenced, because the count has risen since it was last reported. */
    public static boolean mayInclude(KnownFinding finding, int countNow) {
        if (countNow == 0) {
            return false;
        }
        // Only code findings store the earlier count.
        Integer countBefore =
                finding.kind() == Kind.CODE ? finding.details(CodeDetails.class).silencedCount() : null;
        return countNow > requireNonNullElse(countBefore, 0);
    }
}
