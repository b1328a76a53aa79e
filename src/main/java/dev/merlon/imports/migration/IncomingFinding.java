package dev.merlon.imports.migration;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.merlon.catalog.GitNames;
import dev.merlon.domain.Ids;
import dev.merlon.domain.PeerNames;
import dev.merlon.domain.migration.PeerDecision;
import dev.merlon.domain.migration.PeerFinding;
import dev.merlon.domain.migration.PeerScan;
import dev.merlon.domain.packages.Advisory;
import dev.merlon.domain.packages.PackageDetails;
import dev.merlon.domain.packages.VulnerablePackage;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.findings.migration.MigratedRecord;
import dev.merlon.imports.request.ImportContext;
import dev.merlon.imports.request.ImportRequest;
import dev.merlon.imports.staging.IdentityHasher;
import dev.merlon.imports.staging.StagedScan;
import dev.merlon.infra.StoredJson;
import dev.merlon.parsers.packages.PackageNames;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One of a peer's findings, with the keys under which it is stored. Its dates lie in the past, and its texts are masked.
 *
 * @param commentsByHash oldest first
 */
record IncomingFinding(
        PeerFinding source,
        String peerId,
        long groupKey,
        long digest,
        StreamKey stream,
        Instant firstSeenAt,
        @Nullable Instant fixedAt,
        @Nullable PeerDecision decision,
        Map<Long, String> commentsByHash) {
    /** The migrated stream that its report goes into. The scan's branch is empty for the default branch. */
    record StreamKey(UUID id, UUID subjectId, String ref, PeerScan scan) {}

    /** @param unversionedBranch where a Dependency-Track project without a version goes */
    static IncomingFinding of(
            PeerFinding source, String peer, String unversionedBranch, ImportContext context, IdentityHasher hasher) {
        Instant now = context.startedAt();
        Instant firstSeenAt = Comparators.min(requireNonNullElse(source.firstSeenAt(), now), now);
        Instant fixedAt =
                source.fixedAt() == null ? null : Comparators.max(Comparators.min(source.fixedAt(), now), firstSeenAt);
        PeerDecision decision = source.decision();
        Map<Long, String> comments = new LinkedHashMap<>();
        source.comments()
                .forEach(text ->
                        comments.put(hasher.hash(text), context.scrubber().maskText(text)));
        long digest = hasher.hash(
                String.valueOf(source.firstSeenAt()),
                String.valueOf(source.fixedAt()),
                decision == null ? "" : StoredJson.text(decision),
                source.observation().severity().name(),
                comments.keySet().toString());
        return new IncomingFinding(
                source,
                Long.toHexString(hasher.hash(peer, source.id())),
                hasher.hash(source.groupKey()),
                digest,
                streamOf(source.scan(), peer, unversionedBranch, context),
                firstSeenAt,
                fixedAt,
                decision == null ? null : decision.withReason(context.scrubber().maskText(decision.reason())),
                comments);
    }

    IncomingFinding inGroup(long key) {
        return new IncomingFinding(source, peerId, key, digest, stream, firstSeenAt, fixedAt, decision, commentsByHash);
    }

    Observation observation() {
        return source.observation();
    }

    MigratedRecord toRecord(UUID findingId, UUID streamId) {
        VulnerablePackage vulnerable = observation().details() instanceof PackageDetails details
                ? details.packages().get(0)
                : null;
        return new MigratedRecord(
                peerId,
                findingId,
                groupKey,
                streamId,
                digest,
                fixedAt,
                vulnerable == null ? "" : packageNameOf(vulnerable),
                vulnerable == null ? "" : vulnerable.version().version(),
                vulnerable == null
                        ? observation().advisories().stream()
                                .flatMap(advisory -> advisory.ids().stream())
                                .map(Advisory::normalize)
                                .sorted()
                                .toList()
                        : vulnerable
                                .vulnerabilities()
                                .get(0)
                                .ids()
                                .map(Advisory::normalize)
                                .toList(),
                decision,
                List.copyOf(commentsByHash.keySet()));
    }

    /** Returns the name as an image's advisory rows write it. */
    static String packageNameOf(VulnerablePackage vulnerable) {
        return Advisory.normalize(PackageNames.bareName(vulnerable.version()));
    }

    private static StreamKey streamOf(PeerScan reported, String peer, String unversionedBranch, ImportContext context) {
        ImportRequest request = context.request();
        boolean isUnversioned =
                reported.branch().isEmpty() && reported.category().equals(PeerNames.BOM_CATEGORY);
        String branch = request.revision().branch().isEmpty()
                ? GitNames.branch(
                        "the export's branch or version", isUnversioned ? unversionedBranch : reported.branch())
                : request.revision().branch();
        String category = request.category().isEmpty() ? reported.category() : request.category();
        ScanSubject subject = reported.subject();
        UUID subjectId =
                StagedScan.subjectId(context.repositoryId(), subject.type(), requireNonNullElse(subject.name(), ""));
        UUID id = Ids.fromName(String.join(
                "\0", subjectId.toString(), subject.type().name(), peer, reported.tool(), category, branch));
        String ref = branch.isEmpty() ? context.defaultRef() : "b:" + branch;
        return new StreamKey(id, subjectId, ref, new PeerScan(reported.tool(), category, branch, subject));
    }
}
