package dev.merlon.console.settings;

import dev.merlon.catalog.owners.Team;
import dev.merlon.catalog.owners.Team.CodeOwnership;
import dev.merlon.catalog.owners.TeamSettings;
import dev.merlon.catalog.owners.TicketProject;
import dev.merlon.console.Form;
import dev.merlon.infra.Patch;
import java.util.List;
import java.util.Objects;

/** Turns the forms of a team's page into changes. Each leaves the other forms' fields as they are stored. */
public final class TeamForms {
    private TeamForms() {}

    /** The part of a team that its form of details edits. */
    public static Team detailsOf(Team team) {
        return new Team(
                team.id(),
                team.name(),
                team.slug(),
                team.privacy(),
                team.leadId(),
                team.memberIds(),
                team.github(),
                team.gitlab(),
                List.of(),
                null);
    }

    static TeamSettings details(Form form) {
        Team.OnGitHub github =
                new Team.OnGitHub(form.optional("orgLogin"), form.optional("teamSlug"), form.longNumber("teamId"));
        Long groupId = form.longNumber("groupId");
        return new TeamSettings(
                Patch.of(form.text("name")),
                Patch.of(form.text("slug")),
                Patch.of(form.choice("privacy", Team.Privacy.class)),
                Patch.of(form.optional("leadId")),
                Patch.of(form.lines("memberIds")),
                Patch.of(github.equals(new Team.OnGitHub(null, null, null)) ? null : github),
                Patch.of(groupId == null ? null : new Team.OnGitLab(groupId)),
                Patch.absent(),
                Patch.absent());
    }

    static TeamSettings ownerships(List<CodeOwnership> rules) {
        return only(Patch.of(rules), Patch.absent());
    }

    static TeamSettings routing(TicketProject project) {
        return only(Patch.absent(), Patch.of(project));
    }

    /** The host's own description of the repository is kept, unless the rule is now about another one. */
    static CodeOwnership ownership(Form form, CodeOwnership stored, RepositoryChoices repositories) {
        String typed = form.optional("repositoryId");
        String repositoryId = typed == null ? null : repositories.idOf("repositoryId", typed);
        return new CodeOwnership(
                stored.dataSource(),
                form.lines("globPatterns"),
                Objects.equals(repositoryId, stored.repositoryId()) ? stored.repository() : null,
                repositoryId);
    }

    private static TeamSettings only(Patch<List<CodeOwnership>> rules, Patch<TicketProject> project) {
        return new TeamSettings(
                Patch.absent(),
                Patch.absent(),
                Patch.absent(),
                Patch.absent(),
                Patch.absent(),
                Patch.absent(),
                Patch.absent(),
                rules,
                project);
    }
}
