package dev.merlon.triage;

import static java.util.Objects.requireNonNull;

import dev.merlon.catalog.Names;
import dev.merlon.catalog.Reach;
import dev.merlon.catalog.Reaches;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.findings.Finding;
import dev.merlon.findings.FindingKinds;
import dev.merlon.findings.FindingQueries;
import dev.merlon.findings.StoredJson;
import dev.merlon.findings.events.Event;
import dev.merlon.findings.events.EventGaps;
import dev.merlon.findings.events.EventId;
import dev.merlon.findings.events.EventQueries;
import dev.merlon.findings.events.EventSelection;
import dev.merlon.findings.events.EventType;
import dev.merlon.model.FindingId;
import dev.merlon.model.Ids;
import dev.merlon.platform.ApiException;
import dev.merlon.platform.Inputs;
import dev.merlon.platform.paging.Page;
import dev.merlon.platform.paging.PageParameters;
import dev.merlon.platform.paging.PageRequest;
import dev.merlon.platform.paging.Pager;
import dev.merlon.platform.paging.SortOrder;
import dev.merlon.tenancy.Caller;
import dev.merlon.triage.EventPage.EventRecord;
import java.time.Instant;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Reads the event log as feeds and as findings' histories. */
@Service
public class Feeds {
    private final EventQueries events;
    private final EventGaps gaps;
    private final FindingQueries findings;
    private final FindingKinds kinds;
    private final Reaches reaches;
    private final Pager pager;

    Feeds(
            EventQueries events,
            EventGaps gaps,
            FindingQueries findings,
            FindingKinds kinds,
            Reaches reaches,
            Pager pager) {
        this.events = events;
        this.gaps = gaps;
        this.findings = findings;
        this.kinds = kinds;
        this.reaches = reaches;
        this.pager = pager;
    }

    @Transactional(readOnly = true)
    public EventPage read(Feed feed, FeedFilter filter, PageParameters paging, ScopeParameters scope, Caller caller) {
        PageRequest page = pager.request(paging, List.of("events", feed, filter, scope), feed.largestPage());
        Set<EventType> types = filter.eventType().isEmpty()
                ? feed.types()
                : filter.eventType().stream()
                        .map(type -> Inputs.choice("eventType", type, feed.types()))
                        .collect(Collectors.toSet());
        String from = filter.fromTime();
        EventId afterId = from == null ? null : EventId.parse(from.strip()).orElse(null);
        Instant afterTime = from == null || afterId != null
                ? null
                : Inputs.parseTime(from)
                        .orElseThrow(() -> ApiException.badValue(
                                "fromTime", from, "is not an event id, an ISO 8601 time or date, or Unix seconds"));
        UUID findingId = filter.findingId() == null
                ? null
                : Ids.parse(filter.findingId()).orElse(null);
        if (filter.findingId() != null && findingId == null) {
            return new EventPage(List.of(), "", 0);
        }
        Reach reach = reaches.of(caller, scope, filter.repositoryIds(), filter.repository());
        return read(
                new EventSelection(
                        feed.kinds(),
                        types,
                        reach,
                        filter.fileOwnerName(),
                        afterId,
                        afterTime,
                        findingId,
                        filter.branch() == null ? null : Names.branch("branch", filter.branch()),
                        requireNonNull(filter.sort())),
                page);
    }

    @Transactional(readOnly = true)
    EventPage history(Finding finding, SortOrder order, PageParameters paging) {
        EventSelection selection = new EventSelection(
                Set.of(finding.kind()),
                EnumSet.allOf(EventType.class),
                Reach.EVERYTHING,
                List.of(),
                null,
                null,
                finding.id().value(),
                null,
                order);
        return read(selection, pager.request(paging, List.of("history", finding.id(), order)));
    }

    private EventPage read(EventSelection selection, PageRequest request) {
        Page<Event> page = events.page(selection, request);
        Instant removedUntil = gaps.check(selection, request).orElse(null);
        Map<FindingId, Finding> current = findings.shown(page.items().stream()
                .map(Event::findingId)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet()));
        List<EventRecord> records = page.items().stream()
                .map(event -> new EventRecord(event, data(event, current)))
                .toList();
        return new EventPage(records, page.nextToken(), records.size(), removedUntil);
    }

    private Map<String, Object> data(Event event, Map<FindingId, Finding> current) {
        Map<String, Object> data = new LinkedHashMap<>();
        putIfKnown(data, "id", event.findingId());
        data.put("kind", event.kind());
        putIfKnown(data, "repositoryId", event.repositoryId());
        data.put("branch", event.branch());
        data.put("commit", event.commit());
        putIfKnown(data, "pullRequestId", Members.ifKnown(event.pullRequest()));
        data.put("userId", Objects.toString(event.userId(), ""));
        putIfKnown(data, "reason", event.reason());
        if (event.data() != null) {
            data.putAll(StoredJson.members(event.data()));
        }
        Finding finding = current.get(event.findingId());
        if (finding != null) {
            data.put("finding", kinds.listRecord(finding));
        }
        return data;
    }

    private static void putIfKnown(Map<String, Object> data, String name, @Nullable Object value) {
        if (value != null) {
            data.put(name, value);
        }
    }
}
