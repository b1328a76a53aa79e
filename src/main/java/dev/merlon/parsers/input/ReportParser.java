package dev.merlon.parsers.input;

import dev.merlon.domain.Kind;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import java.util.Set;

/** Parses one report format. One instance serves all imports at once, so a subclass must keep no state. */
public abstract class ReportParser {
    /** What the tool writes when it finds nothing. */
    public enum CleanOutput {
        /** A normal report without results. */
        REPORT,
        /** {@code []} or {@code null}. A file of zero bytes is then a failed scan: the tool died before it wrote. */
        EMPTY_LIST,
        /** A file of zero bytes, as with JSON lines. */
        EMPTY_FILE
    }

    private final String id;
    private final Set<Kind> kinds;
    private final CleanOutput cleanOutput;

    /** Describes the format: its lower-case id, by which a sender names it, and the kinds that a sender may ask for. */
    protected ReportParser(String id, Set<Kind> kinds, CleanOutput cleanOutput) {
        this.id = id;
        this.kinds = kinds;
        this.cleanOutput = cleanOutput;
    }

    public String id() {
        return id;
    }

    public Set<Kind> kinds() {
        return kinds;
    }

    public CleanOutput cleanOutput() {
        return cleanOutput;
    }

    /**
     * Whether the signature proves that the file is in this format. It is called each time the signature grows, so a
     * field that is missing may still appear later.
     */
    public abstract boolean recognises(FileSignature signature);

    /** Whether a file that is not recognised could still be this tool's output for a scan that found nothing. */
    public boolean mayBeCleanScan(FileSignature signature) {
        return signature.isBlank() && cleanOutput != CleanOutput.REPORT;
    }

    /**
     * Whether to try a file that no parser recognises, if the sender names this format. Then {@link #parse} must itself
     * reject a file in another format.
     */
    public boolean triesIfNamed(FileSignature signature) {
        return false;
    }

    /** Parses the file. It must read to the very end, so that a truncated file is never taken for a complete one. */
    public abstract void parse(ReportFile file, ReadOptions options, ReportSink sink);
}
