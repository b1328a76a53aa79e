package dev.merlon.cli.migrate;

import dev.merlon.cli.support.JsonValue;
import java.io.IOException;

/** Receives each item of a list that is too long to hold. */
interface ItemHandler {
    void accept(JsonValue item) throws IOException;
}
