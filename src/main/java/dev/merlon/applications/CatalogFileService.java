package dev.merlon.applications;

import dev.merlon.catalog.RepositoryService;
import dev.merlon.identity.Caller;
import dev.merlon.infra.StoredJson;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Stores and reads the Backstage catalog file of each repository. */
@Service
public class CatalogFileService {
    /** A stored file, and what Merlon read from it. */
    public record CatalogFile(
            UUID repositoryId,
            String content,

            @Schema(description = "The references of the entities that Merlon uses")
            List<String> entities,

            List<String> warnings,
            Instant updatedAt) {}

    private final CatalogFileRepository files;
    private final RepositoryService repositories;
    private final Clock clock;

    CatalogFileService(CatalogFileRepository files, RepositoryService repositories, Clock clock) {
        this.files = files;
        this.repositories = repositories;
        this.clock = clock;
    }

    /** Replaces a file. It is trusted to describe other repositories only if the caller may access all of them. */
    @Transactional
    public CatalogFile replace(UUID repositoryId, String content, Caller caller) {
        String descriptor = StoredJson.text(CatalogInfo.parse(content));
        files.upsert(repositoryId, clock.instant(), !caller.isLimited(), content, descriptor);
        return files.findById(repositoryId).orElseThrow().toCatalogFile();
    }

    public Optional<CatalogFile> find(UUID repositoryId) {
        return files.findById(repositoryId).map(StoredCatalogFile::toCatalogFile);
    }

    /** Reads the files of all repositories, in the caller's transaction. */
    BackstageCatalog loadCatalog() {
        return loadCatalog(Set.of());
    }

    /** Sample repositories belong to no application, since they may be removed at any time. */
    BackstageCatalog loadCatalogWithoutSamples() {
        return loadCatalog(repositories.sampleIds());
    }

    private BackstageCatalog loadCatalog(Set<UUID> leftOut) {
        List<BackstageCatalog.ParsedFile> parsed = files.findByOrderByIsTrustedDescRepositoryIdAsc().stream()
                .filter(file -> !leftOut.contains(file.repositoryId()))
                .map(file -> new BackstageCatalog.ParsedFile(
                        file.repositoryId(), file.isTrusted(), StoredJson.read(file.descriptor(), CatalogInfo.class)))
                .toList();
        // The repositories are read second, so that they include the repository of every file.
        return new BackstageCatalog(parsed, new RepositoryIndex(repositories.summaries(), leftOut));
    }
}
