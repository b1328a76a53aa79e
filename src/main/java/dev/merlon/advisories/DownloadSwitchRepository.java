package dev.merlon.advisories;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Stores the position of the {@link DownloadSwitch}. */
@Repository
@Transactional
class DownloadSwitchRepository {
    private final JdbcClient jdbc;

    DownloadSwitchRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    boolean isOn() {
        return jdbc.sql("select is_on from intel_download").query(Boolean.class).single();
    }

    void save(boolean isOn) {
        jdbc.sql("update intel_download set is_on = ?").param(isOn).update();
    }
}
