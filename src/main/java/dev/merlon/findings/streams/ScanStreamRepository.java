package dev.merlon.findings.streams;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;
import org.springframework.transaction.annotation.Transactional;

/** Finds scan streams and retires them. {@link ScanStreamWriteRepository} records their scans. */
public interface ScanStreamRepository extends JpaRepository<ScanStream, UUID>, JpaSpecificationExecutor<ScanStream> {
    List<ScanStream> findByRepositoryId(UUID repositoryId);

    List<ScanStream> findBySubjectIdAndRefAndPathAndToolAndCategoryOrderById(
            UUID subjectId, String ref, String path, String tool, String category);

    /** Finds a repository's live streams on one ref whose last scan named its commit, newest first. */
    @NativeQuery("""
                select * from scan_stream
                where repository_id = :repositoryId and ref = :ref and commit_hash <> '' and retired_at is null
              and source_stream_id is null
                order by scanned_at desc, id limit :limit""")
    List<ScanStream> findWithCommit(UUID repositoryId, String ref, int limit);

    @Transactional(readOnly = true)
    @NativeQuery("""
            select * from scan_stream
            where repository_id = :repositoryId and ref = :ref and category = :category and retired_at is null
              and source_stream_id is null""")
    List<ScanStream> findLive(UUID repositoryId, String ref, String category);

    @Transactional(readOnly = true)
    @NativeQuery("""
            select id from scan_stream
            where repository_id = :repositoryId and category = any(:categories) and retired_at is null""")
    List<UUID> findLiveIds(UUID repositoryId, String[] categories);

    /** Whether the repository's default branch has a live stream of any other category than these. */
    @NativeQuery("""
            select exists (
                select from scan_stream join repository_view on repository_view.id = repository_id
                where repository_id = :repositoryId and ref = 'b:' || default_branch and category <> all(:categories)
                  and retired_at is null and source_stream_id is null)""")
    boolean hasOthersOnDefaultBranch(UUID repositoryId, String[] categories);

    /** Returns the branches that a category's live streams were imported on, which is empty where none was named. */
    @Transactional(readOnly = true)
    @NativeQuery("""
            select distinct case when follows_default then '' else branch end from scan_stream
            where repository_id = :repositoryId and category = :category and retired_at is null""")
    List<String> findNamedBranches(UUID repositoryId, String category);

    @Transactional(readOnly = true)
    @NativeQuery("select * from scan_stream where source_stream_id = any(:sourceIds)")
    List<ScanStream> findDerivedFrom(UUID[] sourceIds);

    @Query("select distinct subjectId from ScanStream")
    List<UUID> findSubjects();

    @Query("select distinct subjectId from ScanStream where repositoryId = :repositoryId")
    List<UUID> findSubjectsOf(UUID repositoryId);

    /** Finds the images, cloud accounts and sites that have been scanned. */
    @NativeQuery("select distinct subject_id from scan_stream where subject_type <> 'REPOSITORY'")
    List<UUID> findSubjectsOtherThanRepositories();

    @NativeQuery(
            "select repository_id from scan_stream where subject_id = :subjectId and repository_id is not null limit 1")
    Optional<UUID> findRepositoryOf(UUID subjectId);

    @NativeQuery("""
                select * from scan_stream
                where subject_type = 'CLOUD_ACCOUNT' and subject_name = :accountId and repository_id is null""")
    List<ScanStream> findOfAccount(String accountId);

    /** Finds the live streams of pull requests and non-default branches that were last scanned before those times. */
    @NativeQuery("""
                select stream.* from scan_stream stream left join repository_view on repository_view.id = repository_id
                where retired_at is null
                  and case when pull_request <> '' then scanned_at < :pullRequests
                           else branch <> coalesce(default_branch, '') and scanned_at < :branches end""")
    List<ScanStream> findIdle(Instant pullRequests, Instant branches);

    @Modifying
    @NativeQuery("""
                update scan_stream set retired_for = :reason, retired_at = coalesce(retired_at, :now)
                where (id = any(:ids) or source_stream_id = any(:ids))
              and (retired_for is null or retired_for in ('AGE', 'STOPPED'))""")
    int retire(UUID[] ids, String reason, Instant now);

    @NativeQuery("""
                select distinct on (repository_id) stream.*
                from scan_stream stream join repository_view on repository_view.id = repository_id
                where repository_id = any(:repositoryIds) and ref = 'b:' || default_branch and commit_hash <> ''
                order by repository_id, scanned_at desc""")
    List<ScanStream> findLatestOnDefaultBranch(UUID[] repositoryIds);
}
