package dev.merlon.assets.applications;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.catalog.Reach;
import dev.merlon.catalog.RepositoryIds;
import dev.merlon.catalog.owners.Teams;
import dev.merlon.model.Ids;
import dev.merlon.platform.ApiException;
import dev.merlon.platform.Inputs;
import dev.merlon.reports.packages.Images;
import dev.merlon.tenancy.Caller;
import dev.merlon.tenancy.Turns;
import dev.merlon.tenancy.audit.Act;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/** Applications, as people change them. */
@Service
public class Applications {
    private static final int LONGEST_NAME = 400;
    private static final int LONGEST_DESCRIPTION = 10_000;
    private static final Pattern FOLDER_EDGES = Pattern.compile("^(?:\\.?/)++|^\\.$|/$");
    private static final Pattern HOST =
            Pattern.compile("(?:\\*\\.)?[\\p{L}\\p{N}_.-]+|\\[?[\\p{XDigit}.]*(?::[\\p{XDigit}.]*){2,8}]?");

    private final ApplicationStore store;
    private final Teams teams;
    private final RepositoryIds repositoryIds;
    private final Turns turns;
    private final JdbcClient jdbc;
    private final Clock clock;

    Applications(
            ApplicationStore store,
            Teams teams,
            RepositoryIds repositoryIds,
            Turns turns,
            JdbcClient jdbc,
            Clock clock) {
        this.store = store;
        this.teams = teams;
        this.repositoryIds = repositoryIds;
        this.turns = turns;
        this.jdbc = jdbc;
        this.clock = clock;
    }

    public Application create(ApplicationSettings settings, Caller caller) {
        caller.requireWholeTenant("create an application");
        String name = Inputs.name("name", settings.name().value(), LONGEST_NAME);
        return turns.write(ApplicationStore.TURN, () -> {
            Instant now = clock.instant();
            UUID id = Act.on(Ids.at(now));
            List<Application> rivals = store.rivals(name);
            Application blank = new Application(
                    id,
                    origin(id, name, rivals),
                    Application.Derived.nothing(name),
                    Application.Edits.NONE,
                    false,
                    now,
                    now);
            Application made = edited(blank, settings, Reach.EVERYTHING);
            refuseIfTaken(made, rivals);
            store.replace(rivals.stream().filter(Application::deleted).toList(), List.of(made), caller.accountId());
            return made;
        });
    }

    public Application change(String id, ApplicationSettings settings, Reach reach, Caller caller) {
        caller.requireWholeTenant("change an application");
        return turns.write(ApplicationStore.TURN, () -> {
            Application old = store.get(id, reach);
            Application changed = edited(old, settings, reach);
            if (changed.edits().equals(old.edits())) {
                return old;
            }
            if (!changed.name().equalsIgnoreCase(old.name())) {
                refuseIfTaken(changed, store.rivals(changed.name()));
            }
            store.replace(List.of(old), List.of(changed), caller.accountId());
            return changed;
        });
    }

    public void delete(String id, Reach reach, Caller caller) {
        caller.requireWholeTenant("delete an application");
        turns.write(ApplicationStore.TURN, () -> {
            Application old = store.get(id, reach);
            Application marker = new Application(
                    old.id(),
                    old.origin(),
                    old.derived(),
                    Application.Edits.NONE,
                    true,
                    old.createdAt(),
                    clock.instant());
            store.replace(
                    List.of(old),
                    old.derived().source() == Application.Source.MANUAL ? List.of() : List.of(marker),
                    caller.accountId());
            return old;
        });
    }

    /** Catalogs and tags that use the name will mean this application, unless they mean a renamed one already. */
    private static String origin(UUID id, String name, List<Application> rivals) {
        return rivals.stream().allMatch(Application::deleted) ? Application.originOf(name) : "made " + id;
    }

    private static void refuseIfTaken(Application application, List<Application> rivals) {
        for (Application rival : rivals) {
            if (!rival.deleted()
                    && !rival.id().equals(application.id())
                    && rival.name().equalsIgnoreCase(application.name())) {
                throw ApiException.conflict("name " + Inputs.quoted(application.name())
                                + " already belongs to the application " + rival.id())
                        .with("applicationId", rival.id());
            }
        }
    }

    private Application edited(Application old, ApplicationSettings given, Reach reach) {
        Application.Edits edits = old.edits();
        if (old.derived().source() == Application.Source.MANUAL) {
            given.name().replacement("name");
        }
        List<Component> listed = edits.listed();
        List<UUID> removed = edits.removed();
        List<ApplicationSettings.Part> parts = given.components().value();
        if (parts != null) {
            // What the request cannot see, it does not take out.
            RepositoryIndex repositories = RepositoryIndex.read(jdbc);
            listed = Stream.concat(
                            parts.stream().map(part -> checked(part, repositories)),
                            listed.stream().filter(component -> !reach.whole().covers(component.repositoryId())))
                    .distinct()
                    .toList();
            Set<UUID> kept = listed.stream().map(Component::id).collect(Collectors.toSet());
            removed = Stream.concat(
                            removed.stream(),
                            old.componentsWithin(reach).stream().map(Component::id))
                    .filter(id -> !kept.contains(id))
                    .distinct()
                    .toList();
        } else if (given.components().isGiven()) {
            listed = List.of();
            removed = List.of();
        }
        return new Application(
                old.id(),
                old.origin(),
                old.derived(),
                new Application.Edits(
                        given.name()
                                .map(name -> Inputs.name("name", name, LONGEST_NAME))
                                .orKept(edits.name()),
                        given.description()
                                .map(text ->
                                        text.isBlank() ? "" : Inputs.text("description", text, LONGEST_DESCRIPTION))
                                .orKept(edits.description()),
                        given.tags()
                                .map(tags -> tags.stream()
                                        .map(tag -> Inputs.name("tags", tag, LONGEST_NAME))
                                        .distinct()
                                        .toList())
                                .orKept(edits.tags()),
                        given.teamIds()
                                .map(ids -> teams.requireAll("teamIds", ids).stream()
                                        .sorted()
                                        .toList())
                                .orKept(edits.teamIds()),
                        listed,
                        removed),
                false,
                old.createdAt(),
                clock.instant());
    }

    private Component checked(ApplicationSettings.Part part, RepositoryIndex repositories) {
        ApplicationSettings.Source source =
                requireNonNullElse(part.source(), new ApplicationSettings.Source(null, null, null));
        String type = Inputs.optionalName("components.type", part.type(), LONGEST_NAME);
        String path = FOLDER_EDGES
                .matcher(Inputs.optionalName("components.source.path", source.path(), LONGEST_NAME))
                .replaceAll("");
        UUID repositoryId = source.repositoryId() == null
                ? null
                : repositoryIds
                        .requireAll("components.source.repositoryId", List.of(source.repositoryId()))
                        .iterator()
                        .next();
        Component.Kind kind = source.type() != null
                ? source.type()
                : Arrays.stream(Component.Kind.values())
                        .filter(each -> each.toString().equalsIgnoreCase(type))
                        .findFirst()
                        .orElse(repositoryId == null ? Component.Kind.OTHER : Component.Kind.REPOSITORY);
        if (repositoryId == null && (kind == Component.Kind.REPOSITORY || !path.isEmpty())) {
            throw ApiException.missing("components.source.repositoryId");
        }
        String name = repositoryId != null && kind == Component.Kind.REPOSITORY && part.name() == null
                ? repositories.get(repositoryId).name()
                : Inputs.name("components.name", part.name(), LONGEST_NAME);
        if (kind == Component.Kind.HOST && !HOST.matcher(name).matches()) {
            throw ApiException.badRequest(
                            "components.name of a host must be like shop.example or *.shop.example, with no scheme, port or path")
                    .with("name", "components.name");
        }
        if (kind == Component.Kind.IMAGE) {
            // As reports name it: with no tag or digest.
            name = Inputs.name("components.name", Images.name(Images.of(List.of(name), "", "")), LONGEST_NAME);
        }
        return new Component(kind, name, type.isEmpty() ? kind.toString() : type, repositoryId, path, List.of());
    }
}
