package dev.merlon.cli.migrate;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Where a migration reads from: a server, or the files that it has exported. */
public interface PeerSource extends Closeable {
    /** Returns a text that is the same in each run from this source, and in no other. */
    String describe();

    List<SourceProject> projects() throws IOException;

    /** Reads one project. What it returns is valid until the next call. */
    ProjectFindings read(SourceProject project) throws IOException;

    /** Returns what the source as a whole lacks or leaves out. */
    List<LeftOut> omissions();
}
