package dev.merlon.sample;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores how far the sample has been loaded, and what was made for it outside its repositories. */
@Repository
class SampleDataRepository {
    record StoredSample(int stepsDone, boolean hasFailed, List<UUID> objectIds) {}

    private final JdbcClient jdbc;

    SampleDataRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    Optional<StoredSample> find() {
        return find("");
    }

    /** The lock keeps the steps of a load, and a removal, from running at the same time. */
    Optional<StoredSample> findLocked() {
        return find(" for update");
    }

    boolean insertIfAbsent() {
        return jdbc.sql("insert into sample_data default values on conflict do nothing")
                        .update()
                == 1;
    }

    void countStep() {
        jdbc.sql("update sample_data set steps_done = steps_done + 1").update();
    }

    void markFailed() {
        jdbc.sql("update sample_data set has_failed = true").update();
    }

    void addObject(UUID id) {
        jdbc.sql("update sample_data set object_ids = object_ids || ?")
                .param(id)
                .update();
    }

    void delete() {
        jdbc.sql("delete from sample_data").update();
    }

    private Optional<StoredSample> find(String lock) {
        return jdbc.sql("select * from sample_data" + lock)
                .query((row, index) ->
                        new StoredSample(row.getInt("steps_done"), row.getBoolean("has_failed"), List.of((UUID[])
                                row.getArray("object_ids").getArray())))
                .optional();
    }
}
