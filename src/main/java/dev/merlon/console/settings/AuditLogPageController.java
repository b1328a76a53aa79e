package dev.merlon.console.settings;

import dev.merlon.audit.AuditEntry;
import dev.merlon.audit.AuditFilter;
import dev.merlon.audit.AuditService;
import dev.merlon.catalog.RepositoryService;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.console.Form;
import dev.merlon.console.Option;
import dev.merlon.console.Pages;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.identity.ServiceAccountService;
import dev.merlon.identity.UserDirectory;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.Pager;
import dev.merlon.infra.paging.SortOrder;
import dev.merlon.notices.ChannelService;
import dev.merlon.notices.RuleService;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.View;

/** Shows the audit log. */
@Controller
@RequestMapping(AuditLogPageController.PATH)
class AuditLogPageController {
    static final String PATH = "/app/settings/audit";

    private final AuditService audit;
    private final UserDirectory users;
    private final ServiceAccountService accounts;
    private final TeamService teams;
    private final RepositoryService repositories;
    private final ChannelService channels;
    private final RuleService rules;
    private final SettingsLookups lookups;
    private final Pages pages;

    AuditLogPageController(
            AuditService audit,
            UserDirectory users,
            ServiceAccountService accounts,
            TeamService teams,
            RepositoryService repositories,
            ChannelService channels,
            RuleService rules,
            SettingsLookups lookups,
            Pages pages) {
        this.audit = audit;
        this.users = users;
        this.accounts = accounts;
        this.teams = teams;
        this.repositories = repositories;
        this.channels = channels;
        this.rules = rules;
        this.lookups = lookups;
        this.pages = pages;
    }

    @GetMapping
    @Requires(Permission.AUDIT)
    View list(Form query) {
        Instant lastDay = query.time("to");
        AuditFilter filter = new AuditFilter(
                query.values("action"),
                query.values("actor"),
                query.optional("target"),
                query.time("from"),
                lastDay == null ? null : lastDay.plus(Duration.ofDays(1)),
                query.choice("sort", SortOrder.class));
        Page<AuditEntry> entries = audit.list(filter, lookups.page(query, "audit", filter));

        Map<String, String> actors = actors();
        AuditNames names = namesOf(actors);
        // A revoked token is known only from its entries, and a filter for it must still show as chosen.
        entries.items().stream()
                .filter(entry -> entry.actorId() != null)
                .forEach(entry -> actors.putIfAbsent(String.valueOf(entry.actorId()), entry.actorName()));
        filter.actor().forEach(actor -> actors.putIfAbsent(actor, actor));

        return pages.show(
                "settings/audit",
                Map.of(
                        "entries",
                        entries,
                        "names",
                        names,
                        "actors",
                        actors.entrySet().stream()
                                .map(actor -> new Option(actor.getKey(), actor.getValue()))
                                .sorted(Comparator.comparing(Option::label, String.CASE_INSENSITIVE_ORDER))
                                .toList(),
                        "actions",
                        Stream.concat(audit.actions().stream(), filter.action().stream())
                                .distinct()
                                .map(action -> new Option(action, AuditNames.actionLabel(action)))
                                .toList()));
    }

    private Map<String, String> actors() {
        Map<String, String> names = new HashMap<>(Map.of("operator", "The operator"));
        PageRequest first = lookups.first(Pager.MAX_PAGE_SIZE);
        users.search("", List.of(), Set.of(), null, first)
                .items()
                .forEach(user -> names.put(user.id().toString(), user.name()));
        accounts.list(first)
                .items()
                .forEach(account ->
                        names.put(account.id().toString(), account.settings().name() + " (token)"));
        return names;
    }

    private AuditNames namesOf(Map<String, String> actors) {
        Map<String, String> names = new HashMap<>(actors);
        teams.findAll().forEach(team -> names.put(team.id().toString(), team.name()));
        repositories.summaries().forEach(repository -> names.put(repository.id().toString(), repository.name()));
        PageRequest all = lookups.first(Pager.MAX_PAGE_SIZE);
        channels.list(all).items().forEach(channel -> names.put(channel.id().toString(), channel.name()));
        rules.list(all)
                .items()
                .forEach(rule ->
                        names.put(rule.id().toString(), rule.definition().name()));
        return new AuditNames(names);
    }
}
