package dev.merlon.cli;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.cli.output.Terminal;
import dev.merlon.cli.support.CliException;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The client's entry point. */
@Command(
        name = "merlon",
        description = "Uploads scanners' reports to a Merlon server, and works with its findings.",
        synopsisSubcommandLabel = "COMMAND",
        mixinStandardHelpOptions = true,
        versionProvider = MerlonCli.Version.class,
        scope = CommandLine.ScopeType.INHERIT,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        footer = {
            "%nEnvironment:",
            "  MERLON_URL     The server's address, such as https://merlon.example",
            "  MERLON_TOKEN   A service account's token",
            "%nExit code: 0 if done or passed, 1 if a gate blocks, 2 for any error."
        })
public final class MerlonCli {
    static final int PASSED = 0;
    static final int BLOCKED = 1;
    static final int ERROR = 2;

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = MerlonCli.class.getPackage().getImplementationVersion();
            return new String[] {"merlon " + requireNonNullElse(version, "(not packaged)")};
        }
    }

    private MerlonCli() {}

    public static void main(String[] arguments) {
        // Unlike System.out, this stream reports a failed write.
        OutputStream stdout = new FileOutputStream(FileDescriptor.out);
        System.exit(run(System.getenv(), Path.of("").toAbsolutePath(), stdout, System.err, isTerminal(), arguments));
    }

    static int run(
            Map<String, String> environment,
            Path folder,
            OutputStream stdout,
            OutputStream stderr,
            boolean isTerminal,
            String... arguments) {
        String token = environment.getOrDefault("MERLON_TOKEN", "").strip();
        // Some CI systems give their jobs a terminal.
        boolean isInteractive = isTerminal && Stream.of("CI", "TF_BUILD").noneMatch(environment::containsKey);
        try (Terminal terminal = new Terminal(stdout, stderr, isInteractive, token)) {
            try {
                int exitCode = commandLine(new Invocation(environment, folder, token, terminal))
                        .execute(arguments);
                return terminal.hasLostOutput() && exitCode == PASSED ? ERROR : exitCode;
            } catch (RuntimeException | Error failure) {
                // Java would exit with 1, which means "blocked".
                return report(failure, terminal);
            }
        }
    }

    private static CommandLine commandLine(Invocation invocation) {
        Terminal terminal = invocation.terminal();
        CommandLine commandLine = new CommandLine(new MerlonCli());
        for (ClientCommand command : List.of(
                new UploadCommand(invocation),
                new FindingsCommand(invocation),
                new ShowCommand(invocation),
                new AllowlistCommand(invocation),
                new CommentCommand(invocation),
                new DepsCommand(invocation),
                new ExportCommand(invocation),
                new MigrateCommand(invocation))) {
            CommandLine subcommand = new CommandLine(command);
            command.filters().addTo(subcommand.getCommandSpec());
            commandLine.addSubcommand(subcommand);
        }
        return commandLine
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .setUsageHelpLongOptionsMaxWidth(30)
                .setCaseInsensitiveEnumValuesAllowed(true)
                // An owner or a comment may start with "@", which must not read a file.
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, terminal))
                .setParameterExceptionHandler((failure, arguments) -> reportUsage(failure, terminal));
    }

    private static int reportUsage(CommandLine.ParameterException failure, Terminal terminal) {
        terminal.error(String.valueOf(failure.getMessage()));
        if (failure.getCommandLine().getParent() == null) {
            failure.getCommandLine().usage(terminal.err());
            return ERROR;
        }
        CommandLine.UnmatchedArgumentException.printSuggestions(failure, terminal.err());
        terminal.note("See '" + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return ERROR;
    }

    private static int report(Throwable failure, Terminal terminal) {
        if (failure instanceof CliException) {
            terminal.error(String.valueOf(failure.getMessage()));
        } else if (failure instanceof IOException || failure instanceof InvalidPathException) {
            terminal.error("cannot read or write a file: " + failure);
        } else {
            terminal.error("the client failed: " + failure);
            Stream.of(failure.getStackTrace()).forEach(frame -> terminal.note("    at " + frame));
        }
        return ERROR;
    }

    /** Java 22 to 24 have a console even when the output is redirected, and a method that tells. */
    private static boolean isTerminal() {
        Optional<Console> console = Optional.ofNullable(System.console());
        try {
            return console.isPresent()
                    && (Boolean) Console.class.getMethod("isTerminal").invoke(console.get());
        } catch (ReflectiveOperationException beforeJava22) {
            return true;
        }
    }
}
