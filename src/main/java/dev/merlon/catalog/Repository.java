package dev.merlon.catalog;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.annotations.DynamicUpdate;
import org.jspecify.annotations.Nullable;

/** A source code repository in the catalog. */
@Entity
@DynamicUpdate
public class Repository {
    private static final int MAX_FORMER_NAMES = 20;
    private static final Set<String> USUAL_DEFAULT_BRANCHES = Set.of("main", "master");

    @Id
    private UUID id;

    @Enumerated(EnumType.STRING)
    private Platform platform;

    private String name;

    private String nameKey;

    private String formerNames;

    @ManyToOne
    private @Nullable RepositoryNamespace owner;

    private @Nullable String hostId;
    private boolean hostIdConfirmed;
    private @Nullable String cloneUrl;
    private @Nullable String defaultBranch;
    private boolean defaultBranchGiven;
    private boolean defaultBranchNamed;
    private boolean isArchived;
    private boolean isSample;

    @Enumerated(EnumType.STRING)
    private @Nullable NetworkExposure networkExposure;

    @Enumerated(EnumType.STRING)
    private @Nullable Criticality criticality;

    private @Nullable String policy;
    private Instant createdAt;
    private Instant updatedAt;

    protected Repository() {}

    public UUID id() {
        return id;
    }

    public Platform platform() {
        return platform;
    }

    /** The full path, such as {@code acme/shop}. */
    public String name() {
        return name;
    }

    public @Nullable RepositoryNamespace owner() {
        return owner;
    }

    public @Nullable String hostId() {
        return hostId;
    }

    public @Nullable String cloneUrl() {
        return cloneUrl;
    }

    /** Returns null until someone sets the default branch or imports a branch. */
    public @Nullable String defaultBranch() {
        return defaultBranch;
    }

    public boolean isArchived() {
        return isArchived;
    }

    /** Whether it is part of the sample data. */
    public boolean isSample() {
        return isSample;
    }

    public @Nullable NetworkExposure networkExposure() {
        return networkExposure;
    }

    public @Nullable Criticality criticality() {
        return criticality;
    }

    /** Returns only this repository's overrides. {@link PolicyService#effective} adds the tenant's defaults. */
    public Policy policy() {
        return Policy.fromJson(policy);
    }

    public Instant createdAt() {
        return createdAt;
    }

    public Instant updatedAt() {
        return updatedAt;
    }

    boolean isDefaultBranchGiven() {
        return defaultBranchGiven;
    }

    boolean isHostIdConfirmed() {
        return hostIdConfirmed;
    }

    void rename(String newName, @Nullable RepositoryNamespace newOwner) {
        formerNames = Stream.concat(Stream.of(nameKey), formerNames.lines())
                .filter(key -> !key.equals(GitNames.key(newName)))
                .limit(MAX_FORMER_NAMES)
                .collect(Collectors.joining("\n"));
        name = newName;
        nameKey = GitNames.key(newName);
        owner = newOwner;
    }

    void setHostId(@Nullable String id, boolean confirmed) {
        hostId = id;
        hostIdConfirmed = confirmed;
    }

    void setCloneUrl(@Nullable String url) {
        cloneUrl = url;
    }

    void setDefaultBranch(String branch) {
        defaultBranch = branch;
        defaultBranchGiven = true;
    }

    /**
     * Guesses the default branch after an import of this branch (empty if the import names none). The first branch
     * imported is the guess until {@code main} or {@code master} is imported by name.
     */
    String defaultBranchAfter(String importedBranch) {
        if (defaultBranch == null) {
            return importedBranch.isEmpty() ? "main" : importedBranch;
        }
        return !isDefaultBranchSettled() && USUAL_DEFAULT_BRANCHES.contains(importedBranch)
                ? importedBranch
                : defaultBranch;
    }

    void guessDefaultBranch(String importedBranch) {
        String branch = defaultBranchAfter(importedBranch);
        defaultBranchNamed = branch.equals(importedBranch) || (defaultBranchNamed && branch.equals(defaultBranch));
        defaultBranch = branch;
    }

    void markAsSample() {
        isSample = true;
    }

    /** Makes the branch the guess, if the guess so far is one of the others, or was only assumed and is not in use. */
    void moveGuessedDefaultBranch(Set<String> others, String branch, boolean isInUse) {
        if (!isDefaultBranchSettled() && (defaultBranchNamed ? others.contains(defaultBranch) : !isInUse)) {
            defaultBranch = branch;
            defaultBranchNamed = true;
        }
    }

    private boolean isDefaultBranchSettled() {
        return defaultBranchGiven || (defaultBranchNamed && USUAL_DEFAULT_BRANCHES.contains(defaultBranch));
    }

    void setArchived(boolean archived) {
        isArchived = archived;
    }

    void setNetworkExposure(@Nullable NetworkExposure exposure) {
        networkExposure = exposure;
    }

    void setCriticality(@Nullable Criticality rating) {
        criticality = rating;
    }

    void overridePolicy(@Nullable String stored) {
        policy = stored;
    }

    void touch(Instant now) {
        updatedAt = now;
    }
}
