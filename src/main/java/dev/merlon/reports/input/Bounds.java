package dev.merlon.reports.input;

/** What keeps a cursor within the heap and the stack, whatever the file. */
final class Bounds {
    static final int STRING_LENGTH = 8_000_000;
    static final long VALUE_BYTES = 48L << 20;
    static final String ENTRY_TOO_LARGE = "one entry of the report takes more than %d MiB".formatted(VALUE_BYTES >> 20);
    /** Values are built by recursion, so no setting may allow more than the stack holds. */
    static final int NESTING = 1_000;

    private static final int BYTES_PER_VALUE = 128;

    private Bounds() {}

    /** A high estimate of the heap that a value with so much text fills. */
    static long bytesOf(int characters) {
        return BYTES_PER_VALUE + 2L * characters;
    }

    /** Whether an entry that has so much left of {@link #VALUE_BYTES} is over that limit. */
    static boolean isEntryTooLarge(long bytesLeft) {
        return Headroom.exceeds(VALUE_BYTES - bytesLeft, VALUE_BYTES);
    }

    /** A parser holds a text in its buffer, and in a builder, before it is a string. */
    static void claimText(long characters) {
        Headroom.claim(6 * characters);
    }

    static String tooDeep(int maxNesting) {
        return "the report is nested more than %d levels deep".formatted(maxNesting);
    }
}
