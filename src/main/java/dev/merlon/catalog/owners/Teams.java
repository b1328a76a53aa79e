package dev.merlon.catalog.owners;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.catalog.HostedRepositories;
import dev.merlon.catalog.RepositoryIds;
import dev.merlon.model.Ids;
import dev.merlon.platform.ApiException;
import dev.merlon.platform.Inputs;
import dev.merlon.tenancy.Caller;
import dev.merlon.tenancy.Turns;
import dev.merlon.tenancy.audit.Act;
import java.time.Clock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Teams, as people change them. Changes take turns with each other. */
@Service
public class Teams {
    /** The turn of every change to teams, and of whatever else names them. */
    public static final List<UUID> TURN = List.of(Ids.named("teams"));

    private static final int LONGEST_NAME = 200;
    private static final int LONGEST_PATTERN = 1000;
    private static final Pattern SLUG = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_./-]*");

    private final TeamStore store;
    private final HostedRepositories hosted;
    private final RepositoryIds repositories;
    private final Turns turns;
    private final ApplicationEventPublisher news;
    private final Clock clock;

    Teams(
            TeamStore store,
            HostedRepositories hosted,
            RepositoryIds repositories,
            Turns turns,
            ApplicationEventPublisher news,
            Clock clock) {
        this.store = store;
        this.hosted = hosted;
        this.repositories = repositories;
        this.turns = turns;
        this.news = news;
        this.clock = clock;
    }

    public Team get(String id) {
        return store.all().stream()
                .filter(team -> team.id().toString().equalsIgnoreCase(id))
                .findFirst()
                .orElseThrow(() -> ApiException.notFound("team", id));
    }

    public Team create(TeamSettings settings, Caller caller) {
        caller.requireWholeTenant("create a team");
        String name = Inputs.name("name", settings.name().value(), LONGEST_NAME);
        String slug = name.toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}]+", "-")
                .replaceAll("^-|-$", "");
        return turns.write(
                TURN,
                () -> save(
                        new Team(
                                Act.on(Ids.at(clock.instant())),
                                name,
                                slug,
                                null,
                                null,
                                List.of(),
                                null,
                                null,
                                List.of(),
                                null),
                        settings,
                        caller));
    }

    public Team change(String id, TeamSettings settings, Caller caller) {
        caller.requireWholeTenant("change a team");
        return turns.write(TURN, () -> save(get(id), settings, caller));
    }

    public void delete(String id, Caller caller) {
        caller.requireWholeTenant("delete a team");
        turns.write(TURN, () -> {
            Team team = get(id);
            Set<UUID> reached = store.repositoriesReachedBy(team);
            store.delete(team.id());
            news.publishEvent(new OwnersChanged.InTeams(reached, caller.accountId()));
            return team;
        });
    }

    /** Gives a repository to these teams and no others, in the current transaction. */
    @Transactional(propagation = Propagation.MANDATORY)
    public void give(UUID repositoryId, List<String> teamIds, Caller caller) {
        caller.requireWholeTenant("give a repository to teams");
        turns.take(TURN);
        Set<UUID> wanted = requireAll("teamIds", teamIds);
        if (!wanted.equals(
                Set.copyOf(store.ofRepositories(List.of(repositoryId)).getOrDefault(repositoryId, List.of())))) {
            store.give(repositoryId, wanted);
            news.publishEvent(new OwnersChanged.InTeams(Set.of(repositoryId), caller.accountId()));
        }
    }

    /** The ids of these teams, each given by its id or slug. */
    public Set<UUID> requireAll(String name, List<String> given) {
        Map<String, UUID> known = new HashMap<>();
        for (Team team : store.all()) {
            known.putIfAbsent(team.slug().toLowerCase(Locale.ROOT), team.id());
            known.put(team.id().toString(), team.id());
        }
        return given.stream()
                .map(key -> Optional.ofNullable(known.get(key.strip().toLowerCase(Locale.ROOT)))
                        .orElseThrow(() -> ApiException.badValue(
                                name, key, "is not the id or slug of a team; POST /admin/teams creates one")))
                .collect(Collectors.toSet());
    }

    private Team save(Team old, TeamSettings given, Caller caller) {
        String lead = Inputs.optionalName("leadId", given.leadId().orKept(old.leadId()), LONGEST_NAME);
        Team team = new Team(
                old.id(),
                Inputs.name("name", given.name().replacement("name").orElse(old.name()), LONGEST_NAME),
                slug(given.slug()
                        .replacement("slug")
                        .filter(slug -> !slug.isBlank())
                        .orElse(old.slug())),
                given.privacy().orKept(old.privacy()),
                lead.isEmpty() ? null : lead,
                requireNonNullElse(
                        given.memberIds()
                                .map(ids -> ids.stream()
                                        .map(id -> Inputs.name("memberIds", id, LONGEST_NAME))
                                        .distinct()
                                        .toList())
                                .orKept(old.memberIds()),
                        List.of()),
                given.github().map(Teams::checked).orKept(old.github()),
                given.gitlab().orKept(old.gitlab()),
                requireNonNullElse(
                        given.codeOwnerships()
                                .map(all -> all.stream()
                                        .map(owned -> checked(owned, caller))
                                        .toList())
                                .orKept(old.codeOwnerships()),
                        List.of()),
                given.ticketProjectProvider().orKept(old.ticketProjectProvider()));
        store.all().stream()
                .filter(other -> !other.id().equals(team.id()) && other.slug().equalsIgnoreCase(team.slug()))
                .findFirst()
                .ifPresent(holder -> {
                    throw ApiException.conflict("slug " + Inputs.quoted(team.slug()) + " already belongs to the team "
                                    + holder.id())
                            .with("teamId", holder.id());
                });
        Set<UUID> reached = new HashSet<>(store.repositoriesReachedBy(old));
        reached.addAll(store.repositoriesReachedBy(team));
        store.save(team);
        news.publishEvent(new OwnersChanged.InTeams(reached, caller.accountId()));
        return team;
    }

    private Team.CodeOwnership checked(Team.CodeOwnership given, Caller caller) {
        List<String> patterns = requireNonNullElse(given.globPatterns(), List.<String>of()).stream()
                .map(Teams::pattern)
                .toList();
        UUID repositoryId = null;
        if (given.repositoryId() != null) {
            repositoryId = repositories
                    .requireAll("codeOwnerships.repositoryId", List.of(given.repositoryId()))
                    .iterator()
                    .next();
        } else if (given.repository() != null) {
            repositoryId = hosted.findOrRegister("codeOwnerships.repository", given.repository(), caller)
                    .id();
        } else if (patterns.isEmpty()) {
            throw ApiException.badRequest("each of codeOwnerships needs globPatterns or a repository")
                    .with("name", "codeOwnerships");
        }
        return new Team.CodeOwnership(
                requireNonNullElse(given.dataSource(), Team.Source.MANUAL),
                patterns.isEmpty() ? List.of("**") : patterns,
                given.repository(),
                Objects.toString(repositoryId, null));
    }

    private static Team.OnGitHub checked(Team.OnGitHub given) {
        String organisation = Inputs.optionalName("github.orgLogin", given.orgLogin(), LONGEST_NAME);
        String slug = Inputs.optionalName("github.teamSlug", given.teamSlug(), LONGEST_NAME);
        return new Team.OnGitHub(
                organisation.isEmpty() ? null : organisation, slug.isEmpty() ? null : slug, given.teamId());
    }

    private static String slug(String given) {
        String slug = Inputs.name("slug", given, LONGEST_NAME);
        if (!SLUG.matcher(slug).matches()) {
            throw ApiException.badValue("slug", slug, "must be letters, digits and _ . / -");
        }
        return slug;
    }

    private static String pattern(String given) {
        String name = "codeOwnerships.globPatterns";
        String pattern = Inputs.name(name, given, LONGEST_PATTERN);
        if (pattern.startsWith("!")) {
            throw ApiException.badValue(name, pattern, "cannot exclude with !; list what the team does own");
        }
        return pattern;
    }
}
