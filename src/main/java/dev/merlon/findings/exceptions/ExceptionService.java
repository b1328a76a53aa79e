package dev.merlon.findings.exceptions;

import com.google.common.collect.Maps;
import dev.merlon.audit.AuditContext;
import dev.merlon.domain.Ids;
import dev.merlon.findings.Actor;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.leaks.ReportedSecretService;
import dev.merlon.tenancy.SubjectLocks;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;

/** Lists requests for exceptions, and lets people approve, reject and withdraw them. */
@Service
public class ExceptionService {
    private static final int MAX_COMMENT_LENGTH = 10_000;

    private final ExceptionRepository requests;
    private final ExceptionTargetRepository targets;
    private final ExceptionResolver resolver;
    private final FindingService findings;
    private final SubjectLocks locks;
    private final ReportedSecretService secrets;
    private final ApplicationEventPublisher publisher;
    private final Clock clock;

    ExceptionService(
            ExceptionRepository requests,
            ExceptionTargetRepository targets,
            ExceptionResolver resolver,
            FindingService findings,
            SubjectLocks locks,
            ReportedSecretService secrets,
            ApplicationEventPublisher publisher,
            Clock clock) {
        this.requests = requests;
        this.targets = targets;
        this.resolver = resolver;
        this.findings = findings;
        this.locks = locks;
        this.secrets = secrets;
        this.publisher = publisher;
        this.clock = clock;
    }

    public Page<ExceptionRequest> page(ExceptionFilter filter, AccessScope access, PageRequest page) {
        return requests.page(filter, access, page);
    }

    public Optional<ExceptionRequest> find(UUID id, AccessScope access) {
        return requests.find(id, access);
    }

    public ExceptionRequest get(String id, AccessScope access) {
        return Ids.parse(id)
                .flatMap(parsed -> requests.find(parsed, access))
                .orElseThrow(() -> MerlonException.notFound("exception request", id));
    }

    /** A page is shorter than its limit if its findings have very many advisories. */
    public Page<RequestedFinding> pageFindings(UUID id, AccessScope access, PageRequest page) {
        List<StoredTarget> rows =
                targets.findAfter(id, page.after() == null ? 0 : Long.parseLong(page.after()), access, page.limit());
        long last = rows.isEmpty() ? Long.MAX_VALUE : rows.get(rows.size() - 1).number();
        boolean hasMore = !targets.findAfter(id, last, access, 1).isEmpty();
        Function<UUID, FindingLabel> labels =
                FindingLabel.load(rows.stream().map(StoredTarget::findingId).toList(), findings);
        return new Page<>(rows, hasMore ? page.signing().apply(Long.toString(last)) : "")
                .map(target -> RequestedFinding.of(target, labels.apply(target.findingId())));
    }

    /** Names each request's first finding within the scope. */
    public Map<UUID, FindingLabel> labelFirstFindings(List<UUID> ids, AccessScope access) {
        Map<UUID, UUID> first = targets.findFirstFindings(ids, access);
        return Map.copyOf(Maps.transformValues(first, FindingLabel.load(List.copyOf(first.values()), findings)::apply));
    }

    /** Whether the request is for a term that is over, so that it can no longer be approved. */
    public boolean hasLapsed(ExceptionRequest request) {
        Instant end = request.end();
        return request.status() == ExceptionStatus.PENDING && end != null && !end.isAfter(clock.instant());
    }

    /** Returns the first of the request's findings. It checks no access. */
    public List<UUID> findingIds(UUID id, int limit) {
        return targets.findAfter(id, 0, AccessScope.EVERYTHING, limit).stream()
                .map(StoredTarget::findingId)
                .toList();
    }

    public ExceptionRequest approve(String id, @Nullable String comment, AccessScope access, Actor approver) {
        ExceptionRequest request = getToReview(id, access, approver);
        if (hasLapsed(request)) {
            throw MerlonException.conflict("the request is for a term that ended at " + request.end()
                    + ", so it can only be rejected or withdrawn");
        }
        return decide(request, ExceptionStatus.APPROVED, comment, access, approver);
    }

    public ExceptionRequest reject(String id, @Nullable String comment, AccessScope access, Actor reviewer) {
        return decide(getToReview(id, access, reviewer), ExceptionStatus.REJECTED, comment, access, reviewer);
    }

    public ExceptionRequest withdraw(String id, @Nullable String comment, AccessScope access, Actor requester) {
        ExceptionRequest request = get(id, access);
        if (!request.requestedBy().id().equals(requester.id())) {
            throw MerlonException.forbidden("only its requester can withdraw a request; an approver can reject it");
        }
        return decide(request, ExceptionStatus.WITHDRAWN, comment, access, requester);
    }

    /** A user has the same id in a session and with each of their tokens. */
    private ExceptionRequest getToReview(String id, AccessScope access, Actor reviewer) {
        ExceptionRequest request = get(id, access);
        if (request.requestedBy().id().equals(reviewer.id())) {
            throw MerlonException.forbidden(
                    "this is your own request, so someone else must review it; you can withdraw it");
        }
        if (request.counts().findings()
                < get(id, AccessScope.EVERYTHING).counts().findings()) {
            throw MerlonException.forbidden(
                    "the request also has findings that you may not access, so someone else must review it");
        }
        return request;
    }

    /** Repeating one's own decision changes nothing, so a call is safe to retry. */
    private ExceptionRequest decide(
            ExceptionRequest request,
            ExceptionStatus status,
            @Nullable String comment,
            AccessScope access,
            Actor actor) {
        UUID id = request.id();
        String text = Validate.optionalText("comment", comment, MAX_COMMENT_LENGTH);
        String masked = text.isBlank() ? null : secrets.mask(text);
        AuditContext.addDetail("type", request.type());
        AuditContext.addDetail("requesterId", request.requestedBy().id());
        AuditContext.addDetail("requesterName", request.requestedBy().name());
        List<StoredTarget> chunk = targets.findNextChunk(id);
        return locks.inLockedTransaction(StoredTarget.subjects(chunk), () -> {
            if (requests.decide(id, status, actor, masked, clock.instant())) {
                resolver.resolve(id, chunk);
                publisher.publishEvent(new ExceptionDecided(get(id.toString(), AccessScope.EVERYTHING)));
            }
            ExceptionRequest decided = get(id.toString(), access);
            Actor decider = Objects.requireNonNull(decided.decidedBy());
            if (decided.status() != status || !decider.id().equals(actor.id())) {
                throw MerlonException.conflict("the request was already " + decided.status() + " by " + decider.name());
            }
            return decided;
        });
    }
}
