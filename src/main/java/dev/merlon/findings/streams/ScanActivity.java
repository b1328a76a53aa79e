package dev.merlon.findings.streams;

import java.time.Instant;
import java.util.List;

/** Sums up the last scans of a repository's default branch. */
public record ScanActivity(List<String> tools, Instant lastScannedAt, int staleScans) {}
