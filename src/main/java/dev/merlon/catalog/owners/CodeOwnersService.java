package dev.merlon.catalog.owners;

import dev.merlon.catalog.Repository;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.tenancy.SubjectLocks;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Stores and reads each repository's CODEOWNERS file. */
@Service
public class CodeOwnersService {
    /** The same limit as GitHub's. */
    public static final int MAX_FILE_BYTES = 3 << 20;

    /** A file as it was uploaded, with every owner that it names. */
    @Schema(name = "CodeOwnersFile")
    public record File(UUID repositoryId, String content, List<FileOwner> owners, Instant updatedAt) {}

    private final CodeOwnersRepository files;
    private final SubjectLocks locks;
    private final ApplicationEventPublisher events;
    private final Clock clock;

    CodeOwnersService(CodeOwnersRepository files, SubjectLocks locks, ApplicationEventPublisher events, Clock clock) {
        this.files = files;
        this.locks = locks;
        this.events = events;
        this.clock = clock;
    }

    /** Replaces the file. By the time this returns, existing findings have their new owners. */
    public File replace(Repository repository, String content, UUID userId) {
        List<FileOwner> owners =
                CodeOwners.parse(content, repository.platform()).allOwners();
        return locks.inLockedTransaction(List.of(repository.id()), () -> {
            if (files.saveIfChanged(new File(repository.id(), content, owners, clock.instant()))) {
                events.publishEvent(new OwnersChanged.InFiles(repository.id(), userId));
            }
            return get(repository.id());
        });
    }

    @Transactional(readOnly = true)
    public File get(UUID repositoryId) {
        return files.find(repositoryId)
                .orElseThrow(() -> MerlonException.notFound("CODEOWNERS of the repository", repositoryId));
    }

    @Transactional(readOnly = true)
    public Optional<File> find(UUID repositoryId) {
        return files.find(repositoryId);
    }

    /** Returns the owners that each repository's file names. A repository without a file has no entry. */
    @Transactional(readOnly = true)
    public Map<UUID, List<FileOwner>> ownersByRepository(List<UUID> repositoryIds) {
        return files.findOwners(repositoryIds);
    }
}
