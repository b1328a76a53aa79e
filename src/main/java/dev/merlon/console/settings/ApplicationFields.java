package dev.merlon.console.settings;

import dev.merlon.applications.Application;
import dev.merlon.applications.ApplicationSettings;
import dev.merlon.applications.TeamIndex;
import dev.merlon.console.Form;
import dev.merlon.infra.Patch;
import java.util.List;
import java.util.UUID;

/** What the form of an application shows, whether a rebuild derived it or a user set it. */
public record ApplicationFields(String name, String description, List<String> tags, List<String> teamIds) {
    static final ApplicationFields BLANK = new ApplicationFields("", "", List.of(), List.of());

    static ApplicationFields of(Application application, TeamIndex teams) {
        return new ApplicationFields(
                application.name(),
                application.description().replace("\r\n", "\n").strip(),
                application.tags(),
                application.teamIds(teams).stream().map(UUID::toString).sorted().toList());
    }

    /** Only a field that was changed is set, so that the others go on following the rebuilds. */
    ApplicationSettings changedBy(Form form) {
        return new ApplicationSettings(
                ifChanged(name, form.text("name")),
                ifChanged(description, form.text("description").strip()),
                ifChanged(tags, form.lines("tags")),
                ifChanged(teamIds, form.values("teamIds").stream().sorted().toList()),
                Patch.absent());
    }

    private static <T> Patch<T> ifChanged(T shown, T typed) {
        return typed.equals(shown) ? Patch.absent() : Patch.of(typed);
    }
}
