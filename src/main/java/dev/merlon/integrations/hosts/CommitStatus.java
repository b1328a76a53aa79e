package dev.merlon.integrations.hosts;

/**
 * A gate's verdict on a pull request's head commit.
 *
 * @param description plain text, which the client shortens for the host
 * @param url the page that explains the verdict
 */
public record CommitStatus(State state, String description, String url) {
    public enum State {
        PENDING,
        PASSED,
        FAILED;

        /** Picks the host's own name for the state. */
        String named(String pending, String passed, String failed) {
            return switch (this) {
                case PENDING -> pending;
                case PASSED -> passed;
                case FAILED -> failed;
            };
        }
    }
}
