package dev.merlon.console.settings;

import dev.merlon.catalog.RepositoryService;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.console.Form;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.Pager;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Loads what many of the settings' pages need: the names of teams and repositories, and the requested page of a list. */
@Component
class SettingsLookups {
    private final TeamService teams;
    private final RepositoryService repositories;
    private final Pager pager;

    SettingsLookups(TeamService teams, RepositoryService repositories, Pager pager) {
        this.teams = teams;
        this.repositories = repositories;
        this.pager = pager;
    }

    TeamChoices teams() {
        return new TeamChoices(teams.findAll());
    }

    RepositoryChoices repositories() {
        return new RepositoryChoices(repositories.summaries());
    }

    /** Returns the teams that are ticked in the form's field {@code teamIds}. */
    Set<UUID> chosenTeams(Form form) {
        return teams.requireAll("teamIds", form.values("teamIds"));
    }

    /** {@code list} is the list's name and its filters. */
    PageRequest page(Form query, Object... list) {
        return pager.request(query.page(Pager.DEFAULT_PAGE_SIZE), List.of(list));
    }

    /** For a list that has a small limit of its own, or of which a page shows only the start. */
    PageRequest first(long count) {
        return pager.first(count);
    }
}
