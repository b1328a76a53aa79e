package dev.merlon.triage;

import dev.merlon.catalog.ScopeParameters;
import dev.merlon.findings.events.EventId;
import dev.merlon.platform.paging.PageParameters;
import dev.merlon.platform.paging.SortOrder;
import dev.merlon.tenancy.Caller;
import dev.merlon.tenancy.Scope;
import dev.merlon.tenancy.TenantContext;
import dev.merlon.webhooks.EventSource;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Gives webhooks what a token that may read everything would get from {@code GET /events}. */
@Component
class WebhookEvents implements EventSource {

    private static final UUID NO_ACCOUNT = new UUID(0, 0);

    private final Feeds feeds;
    private final JsonMapper json;

    WebhookEvents(Feeds feeds, JsonMapper json) {
        this.feeds = feeds;
        this.json = json;
    }

    @Override
    public List<Shown> after(EventId id, List<String> types, int limit) {
        EventPage page = feeds.read(
                Feed.ofEverything(List.of()),
                new FeedFilter(id.toString(), types, null, null, List.of(), List.of(), List.of(), SortOrder.ASC),
                new PageParameters((long) limit, null),
                ScopeParameters.NONE,
                new Caller(TenantContext.current(), NO_ACCOUNT, Set.of(Scope.READ)));
        return page.events().stream()
                .map(event -> new Shown(event.id(), json.writeValueAsString(event)))
                .toList();
    }
}
