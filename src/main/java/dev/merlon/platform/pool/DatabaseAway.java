package dev.merlon.platform.pool;

import java.sql.SQLTransientConnectionException;

/** A connection was refused without a try. The outage itself has been logged, once. */
public final class DatabaseAway extends SQLTransientConnectionException {
    DatabaseAway() {
        super("the database does not answer", "08001");
    }
}
