package dev.merlon.sample;

import dev.merlon.domain.Ids;
import dev.merlon.findings.Actor;

/** Who acts in the sample's history. They have names, but no accounts. */
enum SampleActor {
    CI("Sample CI job"),
    SECURITY("Sample security engineer"),
    DEVELOPER("Sample developer");

    private final String displayName;

    SampleActor(String displayName) {
        this.displayName = displayName;
    }

    Actor actor() {
        return new Actor(Ids.fromName(displayName), displayName);
    }
}
