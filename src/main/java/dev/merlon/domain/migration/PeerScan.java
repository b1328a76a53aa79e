package dev.merlon.domain.migration;

import dev.merlon.domain.scan.ScanSubject;

/**
 * The scans in which a peer's finding was reported.
 *
 * @param tool the scanner as Merlon names it; empty if the export does not say
 * @param category the one that these scans get on the peer's routes
 * @param branch empty for the default branch
 */
public record PeerScan(String tool, String category, String branch, ScanSubject subject) {
    public PeerScan of(ScanSubject other) {
        return new PeerScan(tool, category, branch, other);
    }
}
