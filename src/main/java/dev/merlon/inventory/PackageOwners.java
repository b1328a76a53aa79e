package dev.merlon.inventory;

import dev.merlon.catalog.owners.Ownership;
import dev.merlon.catalog.owners.OwnershipResolver;
import dev.merlon.domain.scan.Asset;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells which packages belong to some teams. A package has the owners that a finding about it would have: those of its
 * manifest, or of its image. An instance remembers the rules that it has read, so it serves one transaction.
 */
public final class PackageOwners {
    private final OwnershipResolver resolver;
    private final Set<UUID> teamIds;
    private final Map<@Nullable UUID, Optional<OwnershipResolver.Rules>> rulesByRepository = new HashMap<>();

    public PackageOwners(OwnershipResolver resolver, Set<UUID> teamIds) {
        this.resolver = resolver;
        this.teamIds = teamIds;
    }

    /** The manifest is empty if the report names none. */
    public boolean ownManifest(@Nullable UUID repositoryId, String manifest) {
        return areAmong(rulesOf(repositoryId).map(rules -> rules.ofFile(manifest)));
    }

    public boolean ownImage(@Nullable UUID repositoryId, String image) {
        return areAmong(rulesOf(repositoryId)
                .map(rules -> rules.ofAssets(List.of(new Asset(Asset.Type.IMAGE, image)))));
    }

    private Optional<OwnershipResolver.Rules> rulesOf(@Nullable UUID repositoryId) {
        return rulesByRepository.computeIfAbsent(repositoryId, resolver::loadRules);
    }

    private boolean areAmong(Optional<Ownership> owners) {
        return owners.isPresent() && !Collections.disjoint(owners.get().teamIds(), teamIds);
    }
}
