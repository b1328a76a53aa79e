package dev.merlon.applications;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.merlon.applications.AppComponent.Kind;
import dev.merlon.applications.Application.Derived;
import dev.merlon.applications.Application.Edits;
import dev.merlon.applications.ApplicationSettings.ComponentInput;
import dev.merlon.applications.ApplicationSettings.SourceInput;
import dev.merlon.audit.AuditContext;
import dev.merlon.catalog.RepositoryIdValidator;
import dev.merlon.catalog.RepositoryService;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.domain.Ids;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.infra.Patch;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.parsers.packages.ImageNames;
import dev.merlon.tenancy.SubjectLocks;
import java.time.Clock;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.commons.lang3.EnumUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Reads applications, and applies the changes that users make to them. */
@Service
public class ApplicationService {
    private static final int MAX_NAME_LENGTH = 400;
    private static final int MAX_DESCRIPTION_LENGTH = 10_000;
    private static final String REPOSITORY_FIELD = "components.source.repositoryId";
    private static final Pattern PATH_TRIM = Pattern.compile("^(?:\\.?/)++|^\\.$|/$");
    private static final Pattern HOST =
            Pattern.compile("(?:\\*\\.)?[\\p{L}\\p{N}_.-]+|\\[?[\\p{XDigit}.]*(?::[\\p{XDigit}.]*){2,8}]?");

    private final ApplicationRepository applications;
    private final ApplicationWriter writer;
    private final TeamService teams;
    private final RepositoryService repositories;
    private final RepositoryIdValidator repositoryIds;
    private final SubjectLocks locks;

    private final Clock clock;

    ApplicationService(
            ApplicationRepository applications,
            ApplicationWriter writer,
            TeamService teams,
            RepositoryService repositories,
            RepositoryIdValidator repositoryIds,
            SubjectLocks locks,
            Clock clock) {
        this.applications = applications;
        this.writer = writer;
        this.teams = teams;
        this.repositories = repositories;
        this.repositoryIds = repositoryIds;
        this.locks = locks;

        this.clock = clock;
    }

    public Page<Application> list(AccessScope access, @Nullable String search, PageRequest page) {
        return applications.list(access, search, page);
    }

    public Application get(String id, AccessScope access) {
        return Ids.parse(id)
                .flatMap(uuid -> applications.find(uuid, access))
                .orElseThrow(() -> MerlonException.notFound("application", id));
    }

    /** Returns the repositories of an application, or none if there is no such application. */
    public List<UUID> repositoryIdsOf(UUID applicationId) {
        return applications
                .find(applicationId, AccessScope.EVERYTHING)
                .map(Application::repositoryIds)
                .orElse(List.of());
    }

    public TeamIndex teams() {
        return writer.teams();
    }

    public Application create(ApplicationSettings settings, Caller caller) {
        caller.requireWholeTenant("create an application");
        String name = Validate.name("name", settings.name().value(), MAX_NAME_LENGTH);
        return locks.inLockedTransaction(ApplicationWriter.LOCK, () -> {
            Instant now = clock.instant();
            UUID id = AuditContext.setTarget(Ids.newId(now));
            List<Application> sameName = applications.findByNameOrOrigin(name);
            Application blank = Application.create(id, origin(id, name, sameName), Derived.empty(name), now);
            Application created = applySettings(blank, settings, AccessScope.EVERYTHING);
            requireUniqueName(created, sameName);
            writer.replace(
                    sameName.stream().filter(Application::deleted).toList(), List.of(created), caller.accountId());
            return created;
        });
    }

    public Application update(String id, ApplicationSettings settings, AccessScope access, Caller caller) {
        caller.requireWholeTenant("change an application");
        return locks.inLockedTransaction(ApplicationWriter.LOCK, () -> {
            Application old = get(id, access);
            Application changed = applySettings(old, settings, access);
            if (changed.edits().equals(old.edits())) {
                return old;
            }
            if (!changed.name().equalsIgnoreCase(old.name())) {
                requireUniqueName(changed, applications.findByNameOrOrigin(changed.name()));
            }
            writer.replace(List.of(old), List.of(changed), caller.accountId());
            return changed;
        });
    }

    /** Adds one component. Unlike a new list, that leaves the derived components free to change at the next rebuild. */
    public void addComponent(String id, ComponentInput input, Caller caller) {
        AppComponent added =
                toComponent(input, new RepositoryIndex(repositories.summaries(), repositories.sampleIds()));
        edit(id, edits -> edits.withComponent(added), caller);
    }

    /** Removes one component, which a rebuild then does not bring back. */
    public void removeComponent(String id, String componentId, Caller caller) {
        UUID removed = Ids.parse(componentId).orElseThrow(() -> MerlonException.notFound("component", componentId));
        edit(id, edits -> edits.withoutComponent(removed), caller);
    }

    private void edit(String id, UnaryOperator<Edits> change, Caller caller) {
        caller.requireWholeTenant("change an application");
        locks.inLockedTransaction(ApplicationWriter.LOCK, () -> {
            Application old = get(id, AccessScope.EVERYTHING);
            Application changed = old.with(old.derived(), change.apply(old.edits()), clock.instant());
            writer.replace(List.of(old), List.of(changed), caller.accountId());
            return changed;
        });
    }

    public void delete(String id, AccessScope access, Caller caller) {
        caller.requireWholeTenant("delete an application");
        locks.inLockedTransaction(ApplicationWriter.LOCK, () -> {
            Application old = get(id, access);
            Application marker = new Application(
                    old.id(), old.origin(), old.derived(), Edits.NONE, true, old.createdAt(), clock.instant());
            boolean isManual = old.derived().source() == Application.Source.MANUAL;
            writer.replace(List.of(old), isManual ? List.of() : List.of(marker), caller.accountId());
            return old;
        });
    }

    /**
     * Catalogs and tags with this name will refer to the new application, unless a renamed one still has that origin.
     */
    private static String origin(UUID id, String name, List<Application> sameName) {
        return sameName.stream().allMatch(Application::deleted) ? Application.originOf(name) : "made " + id;
    }

    private static void requireUniqueName(Application application, List<Application> sameName) {
        for (Application other : sameName) {
            if (!other.deleted()
                    && !other.id().equals(application.id())
                    && other.name().equalsIgnoreCase(application.name())) {
                throw MerlonException.conflict("name " + Validate.quoted(application.name())
                                + " already belongs to another application")
                        .with("name", "name")
                        .with("applicationId", other.id());
            }
        }
    }

    private Application applySettings(Application old, ApplicationSettings settings, AccessScope access) {
        Edits edits = old.edits();
        if (old.derived().source() == Application.Source.MANUAL) {
            settings.name().nonNullValue("name");
        }
        List<AppComponent> listed = edits.listed();
        List<UUID> removed = edits.removed();
        List<ComponentInput> inputs = settings.components().value();
        if (inputs != null) {
            // Components outside the request's scope are kept.
            RepositoryIndex index = new RepositoryIndex(repositories.summaries(), repositories.sampleIds());
            Set<AppComponent> all = new LinkedHashSet<>(Lists.transform(inputs, input -> toComponent(input, index)));
            listed.stream()
                    .filter(each -> !access.withoutTeamFilters().covers(each.repositoryId()))
                    .forEach(all::add);
            listed = List.copyOf(all);
            Set<UUID> unlisted = new LinkedHashSet<>(removed);
            old.visibleComponents(access).forEach(component -> unlisted.add(component.id()));
            listed.forEach(component -> unlisted.remove(component.id()));
            removed = List.copyOf(unlisted);
        } else if (settings.components().isGiven()) {
            listed = List.of();
            removed = List.of();
        }
        Patch<String> name = settings.name().map(text -> Validate.name("name", text, MAX_NAME_LENGTH));
        Patch<String> description =
                settings.description().map(text -> Validate.optionalText("description", text, MAX_DESCRIPTION_LENGTH));
        Patch<List<String>> tags = settings.tags()
                .map(all -> all.stream()
                        .map(tag -> Validate.name("tags", tag, MAX_NAME_LENGTH))
                        .distinct()
                        .toList());
        Patch<List<UUID>> teamIds =
                settings.teamIds().map(ids -> List.copyOf(new TreeSet<>(teams.requireAll("teamIds", ids))));
        Edits changed = new Edits(
                name.orElse(edits.name()),
                description.orElse(edits.description()),
                tags.orElse(edits.tags()),
                teamIds.orElse(edits.teamIds()),
                listed,
                removed);
        return old.with(old.derived(), changed, clock.instant());
    }

    private AppComponent toComponent(ComponentInput input, RepositoryIndex index) {
        SourceInput source = requireNonNullElse(input.source(), new SourceInput(null, null, null));
        String type = Validate.optionalName("components.type", input.type(), MAX_NAME_LENGTH);
        String untrimmed = Validate.optionalName("components.source.path", source.path(), MAX_NAME_LENGTH);
        String path = PATH_TRIM.matcher(untrimmed).replaceAll("");
        UUID repositoryId = source.repositoryId() == null
                ? null
                : Iterables.getOnlyElement(repositoryIds.requireAll(REPOSITORY_FIELD, List.of(source.repositoryId())));
        Kind fallback = repositoryId == null ? Kind.OTHER : Kind.REPOSITORY;
        Kind kind = requireNonNullElse(source.type(), EnumUtils.getEnumIgnoreCase(Kind.class, type, fallback));
        if (repositoryId == null && (kind == Kind.REPOSITORY || !path.isEmpty())) {
            throw MerlonException.missing(REPOSITORY_FIELD);
        }
        String name = repositoryId != null && kind == Kind.REPOSITORY && input.name() == null
                ? index.get(repositoryId).name()
                : Validate.name("components.name", input.name(), MAX_NAME_LENGTH);
        if (kind == Kind.HOST && !HOST.matcher(name).matches()) {
            throw MerlonException.badField(
                    "components.name",
                    "of a host must be like shop.example or *.shop.example, with no scheme, port or path");
        }
        if (kind == Kind.IMAGE) {
            // Reports name an image without its tag or digest.
            name = Validate.name(
                    "components.name", ImageNames.name(ImageNames.of(List.of(name), "", "")), MAX_NAME_LENGTH);
        }
        return new AppComponent(kind, name, type.isEmpty() ? kind.toString() : type, repositoryId, path, List.of());
    }
}
