package dev.merlon.pullrequests;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import dev.merlon.catalog.Policy;
import dev.merlon.catalog.PolicyService;
import dev.merlon.catalog.Repository;
import dev.merlon.catalog.RepositoryService;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.StoredJson;
import dev.merlon.integrations.ProviderException;
import dev.merlon.integrations.hosts.CommitStatus;
import dev.merlon.integrations.hosts.PullRequest;
import dev.merlon.integrations.hosts.PullRequestClient;
import dev.merlon.integrations.hosts.SourceHost;
import dev.merlon.integrations.hosts.SourceHostFactory;
import dev.merlon.leaks.PullRequestRef;
import dev.merlon.leaks.ReportedSecretService;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** Brings one pull request's status and comment up to date. It holds no transaction while it calls the host. */
@Component
class CheckPublisher {
    /**
     * What the database says at one moment.
     *
     * @param digest changes whenever the summary does, and with each import
     */
    private record Snapshot(Repository repository, List<LatestScan> scans, CheckSummary summary, String digest) {}

    private final RepositoryService repositories;
    private final PolicyService policies;
    private final LatestScanRepository latestScans;
    private final CheckSummarizer summarizer;
    private final ReportedSecretService secrets;
    private final SourceHostFactory hosts;
    private final TransactionTemplate snapshots;
    private final Clock clock;

    CheckPublisher(
            RepositoryService repositories,
            PolicyService policies,
            LatestScanRepository latestScans,
            CheckSummarizer summarizer,
            ReportedSecretService secrets,
            SourceHostFactory hosts,
            PlatformTransactionManager transactions,
            Clock clock) {
        this.repositories = repositories;
        this.policies = policies;
        this.latestScans = latestScans;
        this.summarizer = summarizer;
        this.secrets = secrets;
        this.hosts = hosts;
        this.clock = clock;
        // Otherwise an import that commits between two statements could pair one commit with another's findings.
        this.snapshots = new TransactionTemplate(transactions);
        snapshots.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
        snapshots.setReadOnly(true);
    }

    /** Ends the lease, unless it throws a {@link ProviderException}. */
    void publish(CheckLease lease) {
        Snapshot snapshot = read(lease.check(), scan -> true).orElse(null);
        if (snapshot == null) {
            lease.update(check -> check.finish(null, null, clock.instant()));
        } else if (lease.check().hasSummary(snapshot.digest())) {
            lease.update(check -> check.release(clock.instant()));
        } else {
            publish(lease, snapshot);
        }
    }

    private void publish(CheckLease lease, Snapshot snapshot) {
        Long number = Longs.tryParse(lease.check().pullRequest());
        if (number == null || number < 1) {
            lease.update(check -> check.finish(null, "the import's pullRequest is not a number", clock.instant()));
            return;
        }
        SourceHostFactory.Remote remote = hosts.remoteOf(snapshot.repository());
        SourceHost host = hosts.open(remote);
        lease.update(check -> check.beginOn(remote.baseUrl()));
        PullRequestClient client = host.clientFor(number);
        PullRequest.State state = client.pullRequest().state();
        if (state == PullRequest.State.MERGED) {
            lease.update(StoredCheck::markMerged);
        }
        if (state != PullRequest.State.OPEN) {
            lease.update(check -> check.finish(null, null, clock.instant()));
            return;
        }

        Optional<String> doubt = snapshot.scans().stream()
                .flatMap(scan -> whyUnknown(scan, client).stream())
                .findFirst();
        if (doubt.isEmpty()) {
            send(lease, snapshot, host, client);
            return;
        }
        // The other tools can fail the check, but not pass it.
        Optional<Snapshot> failing = read(
                        lease.check(), scan -> whyUnknown(scan, client).isEmpty())
                .filter(rest -> !rest.summary().passed());
        if (failing.isPresent()) {
            send(lease, failing.get(), host, client);
        } else {
            lease.update(check -> check.finish(null, doubt.get(), clock.instant()));
        }
    }

    /** Returns a reason if the scan's stream has scanned the head, but what it found there is no longer known. */
    private static Optional<String> whyUnknown(LatestScan scan, PullRequestClient client) {
        if (client.isHeadOrItsMerge(scan.commit())) {
            return scan.isExpired()
                    ? Optional.of("a tool's scan of the head commit has expired; run that tool again")
                    : Optional.empty();
        }
        // Scans may finish out of order.
        return scan.recentCommits().stream().anyMatch(client::isHead)
                ? Optional.of(
                        "a scan of another commit has replaced that of the head commit; send that again with scannedAt")
                : Optional.empty();
    }

    /** A token may be allowed to write only one of the two, so a refused status does not stop the comment. */
    private void send(CheckLease lease, Snapshot snapshot, SourceHost host, PullRequestClient client) {
        CheckSummary summary = snapshot.summary();
        List<LatestScan> ofHead = snapshot.scans().stream()
                .filter(scan -> client.isHeadOrItsMerge(scan.commit()))
                .toList();
        CheckText text = new CheckText(
                summary,
                findAwaitedTools(snapshot.scans(), ofHead),
                secrets.maskerFor(new PullRequestRef(
                        snapshot.repository().id(), lease.check().pullRequest())));
        boolean hasScannedHead = !ofHead.isEmpty();
        ProviderException refusal = null;
        try {
            if (hasScannedHead) {
                setStatus(
                        lease,
                        client,
                        text.status(PullRequestVerdict.pagePath(
                                snapshot.repository().id(), lease.check().pullRequest())));
            }
        } catch (ProviderException failure) {
            if (!failure.isRejected()) {
                throw failure;
            }
            refusal = failure;
        }
        boolean isPrivate = !summary.secrets().isEmpty() && host.isPrivate();
        new CommentWriter(client, lease, clock).write(text.comment(isPrivate), summary.isWorthAComment());
        if (refusal != null) {
            throw refusal;
        }
        String problem =
                hasScannedHead ? null : "no scan names the head commit " + client.head() + ", so it has no status";
        lease.update(check -> check.finish(hasScannedHead ? snapshot.digest() : null, problem, clock.instant()));
    }

    /** Finds the tools that have scanned an earlier commit of the pull request, but not yet its head. */
    private static List<String> findAwaitedTools(List<LatestScan> scans, List<LatestScan> ofHead) {
        return scans.stream()
                .filter(scan -> scan.streamId() != null && !scan.commit().isEmpty())
                .filter(scan -> ofHead.stream().noneMatch(scan::isContinuedBy))
                .map(LatestScan::tool)
                .distinct()
                .sorted()
                .toList();
    }

    private static void setStatus(CheckLease lease, PullRequestClient client, CommitStatus status) {
        String digest = digestOf(client.statusKey(), status);
        if (!lease.check().hasStatus(digest)) {
            lease.update(StoredCheck::markSendingStatus);
            client.setStatus(status);
            lease.update(check -> check.recordStatus(client.head(), status.state(), digest));
        }
    }

    /** Summarizes the scans that pass the filter. It is empty if there are none, or if the check is switched off. */
    private Optional<Snapshot> read(StoredCheck check, Predicate<LatestScan> filter) {
        return snapshots.execute(transaction -> {
            Repository repository = repositories.get(check.repositoryId().toString(), AccessScope.EVERYTHING);
            Policy policy = policies.effective(repository);
            List<LatestScan> scans = latestScans.findOf(check.repositoryId(), check.pullRequest()).stream()
                    .filter(filter)
                    .toList();
            List<LatestScan> live =
                    scans.stream().filter(scan -> !scan.isExpired()).toList();
            if (repository.isArchived()
                    || !policy.checksPullRequests()
                    || !hosts.isConnected(repository.platform())
                    || live.stream().allMatch(scan -> scan.importId() == null)) {
                return Optional.empty();
            }
            CheckSummary summary =
                    summarizer.summarize(check.pullRequest(), live, policy, CheckSummarizer.Visibility.ALL);
            List<String> imports =
                    scans.stream().map(scan -> String.valueOf(scan.importId())).toList();
            return Optional.of(new Snapshot(repository, scans, summary, digestOf(imports, summary)));
        });
    }

    private static String digestOf(Object first, Object second) {
        return Hashing.sha256()
                .hashBytes(StoredJson.bytes(List.of(first, second)))
                .toString();
    }
}
