package dev.merlon.cli;

import dev.merlon.cli.http.MerlonApi;
import dev.merlon.cli.http.ServerAddress;
import dev.merlon.cli.http.ServerKind;
import dev.merlon.cli.output.Terminal;
import dev.merlon.cli.support.CliException;
import dev.merlon.cli.support.Texts;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that all commands share, and their connection to the server. */
abstract class ClientCommand implements Callable<Integer> {
    private static final int MAX_TIMEOUT_SECONDS = 86_400;
    private static final int SHARED_OPTIONS_ORDER = 1000;

    final Invocation invocation;
    final Terminal terminal;

    @Option(names = "--json", order = SHARED_OPTIONS_ORDER, description = "Print JSON, for scripts.")
    boolean json;

    @Option(
            names = "--retries",
            order = SHARED_OPTIONS_ORDER,
            paramLabel = "N",
            description = "How often to try again if the server is busy or unreachable (default: 4).")
    int retries = 4;

    @Option(
            names = "--timeout",
            order = SHARED_OPTIONS_ORDER,
            paramLabel = "SECONDS",
            description = "How long to wait for the server, in each attempt (default: 600).")
    int timeout = 600;

    @Spec
    CommandSpec spec = CommandSpec.create();

    ClientCommand(Invocation invocation) {
        this.invocation = invocation;
        this.terminal = invocation.terminal();
    }

    /** Returns the exit code. */
    abstract int run(MerlonApi api) throws IOException;

    FilterOptions filters() {
        return FilterOptions.NONE;
    }

    @Override
    public final Integer call() throws IOException {
        rejectUnusableValues();
        if (retries < 0 || timeout < 1 || timeout > MAX_TIMEOUT_SECONDS) {
            throw new CliException("--retries must be 0 or more, and --timeout from 1 to " + MAX_TIMEOUT_SECONDS);
        }
        ServerAddress server = ServerAddress.parse(
                ServerKind.MERLON,
                invocation.environment().getOrDefault("MERLON_URL", "").strip());
        return run(new MerlonApi(server, invocation.token(), retries, Duration.ofSeconds(timeout), terminal));
    }

    final Map<String, Object> givenFilters() {
        return filters().given(spec);
    }

    /** A blank value usually comes from an unset variable. Ignoring it would widen a filter, or skip a gate. */
    private void rejectUnusableValues() {
        for (ArgSpec argument : spec.args()) {
            String name = argument instanceof OptionSpec option ? option.names()[0] : argument.paramLabel();
            for (String value : argument.originalStringValues()) {
                if (value.isBlank()) {
                    throw new CliException(name + " is empty; is a variable not set?");
                }
                Texts.requireDecoded(name, value);
            }
        }
    }
}
