package dev.merlon.imports.history;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;

/** Stores the history of imports. */
public interface ImportRepository extends JpaRepository<StoredImport, UUID>, JpaSpecificationExecutor<StoredImport> {
    @NativeQuery("select * from import where request_digest = :digest")
    Optional<StoredImport> findByRequestDigest(UUID digest);

    @Modifying
    @NativeQuery("update import set request_digest = :digest where id = :id")
    void setRequestDigest(UUID id, UUID digest);

    /**
     * Finds the live streams of images, sites and accounts that have dropped out of a report of several, such as an
     * image that has left its cluster. Another stream of the same import has then been scanned at least that many days
     * later.
     */
    @NativeQuery("""
                select id from scan_stream_view stream
                where retired_at is null and subject_type <> 'REPOSITORY' and scanned_at < :before and exists (
                    select from scan_stream_view other
                    where other.id = any(array(select unnest(stream_ids) from import where id = stream.import_id))
                      and other.tool = stream.tool
                      and other.scanned_at >= stream.scanned_at + make_interval(days => :days))""")
    List<UUID> findDroppedOutStreams(Instant before, int days);

    boolean existsBy();
}
