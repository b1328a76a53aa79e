package dev.merlon.console.repositories;

import com.google.common.primitives.Longs;
import dev.merlon.catalog.Criticality;
import dev.merlon.catalog.NetworkExposure;
import dev.merlon.catalog.Platform;
import dev.merlon.catalog.Repository;
import dev.merlon.catalog.RepositoryNamespace;
import dev.merlon.console.Form;
import dev.merlon.infra.errors.MerlonException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a repository's form, under the names of {@link RepositorySettings}.
 *
 * @param hostId the repository's id on its host. GitLab has none
 * @param ownerHostId the id of its organisation, group or workspace there
 */
public record RepositoryForm(
        Platform platform,
        String name,
        @Nullable String defaultBranch,
        @Nullable String cloneUrl,
        @Nullable NetworkExposure networkExposure,
        @Nullable Criticality criticality,
        List<String> teamIds,
        @Nullable String hostId,
        @Nullable String ownerHostId) {

    public static RepositoryForm empty(Platform platform) {
        return new RepositoryForm(platform, "", null, null, null, null, List.of(), null, null);
    }

    static RepositoryForm of(Repository repository, List<UUID> teamIds) {
        RepositoryNamespace owner = repository.owner();
        return new RepositoryForm(
                repository.platform(),
                repository.name(),
                repository.defaultBranch(),
                repository.cloneUrl(),
                repository.networkExposure(),
                repository.criticality(),
                teamIds.stream().map(UUID::toString).sorted().toList(),
                repository.hostId(),
                owner == null ? null : owner.hostId());
    }

    static RepositoryForm read(Form form, Platform platform) {
        RepositoryForm names = empty(platform);
        return new RepositoryForm(
                platform,
                form.text("name").strip(),
                form.optional("defaultBranch"),
                form.optional("cloneUrl"),
                form.choice("networkExposure", NetworkExposure.class),
                form.choice("criticality", Criticality.class),
                form.values("teamIds").stream().sorted().toList(),
                names.readId(form, names.hostIdField()),
                names.readId(form, names.ownerHostIdField()));
    }

    /** Returns empty text for GitLab. */
    public String hostIdField() {
        return switch (platform) {
            case GITHUB -> "githubRepositoryId";
            case AZURE -> "azureRepositoryId";
            case BITBUCKET -> "bitbucketRepositoryId";
            case GITLAB -> "";
        };
    }

    public String ownerHostIdField() {
        return switch (platform) {
            case GITHUB -> "githubOwnerId";
            case AZURE -> "azureOrganizationId";
            case BITBUCKET -> "bitbucketWorkspaceId";
            case GITLAB -> "gitlabGroupId";
        };
    }

    /** Only what differs is sent, so that saving does not confirm a guessed default branch or an id from an import. */
    Map<String, @Nullable Object> changesFrom(RepositoryForm before) {
        Map<String, @Nullable Object> former = before.toFields();
        Map<String, @Nullable Object> changes = toFields();
        changes.entrySet().removeIf(field -> Objects.equals(field.getValue(), former.get(field.getKey())));
        return changes;
    }

    private Map<String, @Nullable Object> toFields() {
        Map<String, @Nullable Object> fields = new HashMap<>();
        fields.put("name", name);
        fields.put("defaultBranch", defaultBranch);
        fields.put("cloneUrl", cloneUrl);
        fields.put("networkExposure", networkExposure);
        fields.put("criticality", criticality);
        fields.put("teamIds", teamIds);
        fields.put(hostIdField(), typed(hostId));
        fields.put(ownerHostIdField(), typed(ownerHostId));
        return fields;
    }

    private @Nullable Object typed(@Nullable String id) {
        return id != null && hasNumericIds() ? Long.valueOf(id) : id;
    }

    private boolean hasNumericIds() {
        return platform == Platform.GITHUB || platform == Platform.GITLAB;
    }

    private @Nullable String readId(Form form, String field) {
        String id = form.optional(field);
        if (id != null && hasNumericIds() && Longs.tryParse(id) == null) {
            throw MerlonException.badValue(field, id, "is not a whole number");
        }
        return id;
    }
}
