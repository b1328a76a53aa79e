package dev.merlon.console.settings;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.catalog.owners.Team;
import dev.merlon.catalog.owners.TicketProject;
import dev.merlon.console.Form;
import dev.merlon.domain.Ids;
import dev.merlon.domain.ProviderId;
import dev.merlon.infra.errors.Validate;
import dev.merlon.integrations.Provider;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a team's tickets go, as one text for each tracker. */
public record TicketRouting(TicketProject stored) {
    public static final List<Provider> TRACKERS =
            Stream.of(Provider.values()).filter(Provider::hasTickets).toList();

    private static final int MAX_LENGTH = 255;

    public static TicketRouting of(Team team) {
        return new TicketRouting(requireNonNullElse(
                team.ticketProjectProvider(), new TicketProject(null, null, null, null, null, null, null)));
    }

    /** Returns empty text if the team has no project of its own there. */
    public String projectIn(Provider tracker) {
        return stored.projectIn(ProviderId.valueOf(tracker.name())).orElse("");
    }

    TicketProject changedBy(Form form) {
        return new TicketProject(
                stored.id(),
                project(form, Provider.JIRA, stored.jira(), key -> new TicketProject.InJira(null, key)),
                project(
                        form,
                        Provider.LINEAR,
                        stored.linear(),
                        team -> Ids.parse(team).isPresent()
                                ? new TicketProject.InLinear(team, null, null)
                                : new TicketProject.InLinear(null, team, null)),
                project(form, Provider.ASANA, stored.asana(), TicketProject.InAsana::new),
                project(form, Provider.GITHUB, stored.github(), name -> new TicketProject.InGitHub(name, null, null)),
                project(form, Provider.GITLAB, stored.gitlab(), TicketProject.InGitLab::new),
                project(form, Provider.AZURE, stored.azure(), TicketProject.InAzure::new));
    }

    /** An unchanged project keeps the ids that the form does not show. */
    private <T> @Nullable T project(Form form, Provider tracker, @Nullable T old, Function<String, T> named) {
        String typed = Validate.optionalName(tracker.toString(), form.optional(tracker.toString()), MAX_LENGTH);
        if (typed.equals(projectIn(tracker))) {
            return old;
        }
        return typed.isEmpty() ? null : named.apply(typed);
    }
}
