package dev.merlon.catalog;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;

interface RepositoryRepository extends JpaRepository<Repository, UUID>, JpaSpecificationExecutor<Repository> {
    Optional<Repository> findByPlatformAndNameKey(Platform platform, String nameKey);

    List<Repository> findByPlatformInAndNameKeyOrderByPlatform(Collection<Platform> platforms, String nameKey);

    Optional<Repository> findByPlatformAndHostId(Platform platform, String hostId);

    List<Repository> findByPlatformAndNameKeyEndingWith(Platform platform, String end);

    @Query("select id from Repository where id in :ids")
    Set<UUID> findIds(Collection<UUID> ids);

    /** Returns 0 if the name is taken. If another transaction is inserting the same name, this waits for it. */
    @Modifying
    @Query(nativeQuery = true, value = """
            insert into repository (id, platform, name, name_key, created_at, updated_at)
            values (:id, :platform, :name, :nameKey, :now, :now) on conflict do nothing""")
    int insertIfAbsent(UUID id, String platform, String name, String nameKey, Instant now);

    @Query(nativeQuery = true, value = "select id from repository where is_sample")
    Set<UUID> findSampleIds();
}
