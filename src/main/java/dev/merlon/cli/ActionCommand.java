package dev.merlon.cli;

import dev.merlon.cli.http.ApiRequest;
import dev.merlon.cli.http.HttpCaller;
import dev.merlon.cli.http.MerlonApi;
import dev.merlon.cli.support.CliException;
import dev.merlon.cli.support.JsonValue;
import dev.merlon.cli.support.Texts;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Option;

/** A command that sends one action to {@code /findings/actions}, and waits if the server makes a job of it. */
abstract class ActionCommand extends ClientCommand {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

    @Option(names = "--dry-run", description = "Count the findings that would change, and change nothing.")
    boolean dryRun;

    ActionCommand(Invocation invocation) {
        super(invocation);
    }

    final ApiRequest request(Map<String, Object> action) {
        action.put("dryRun", dryRun);
        return ApiRequest.postJson("/findings/actions", Map.of(), action);
    }

    final int send(MerlonApi api, ApiRequest request) {
        JsonValue reply = api.call(request, "matched");
        long matched = reply.number("matched");
        JsonValue result = reply.get("job").isPresent() ? await(api, reply.get("job")) : reply;
        long changed = result.number("changed");
        long requested = result.number("requested");
        String exceptionId = result.text("exceptionId");
        if (json) {
            Map<String, Object> fields =
                    new TreeMap<>(Map.of("matched", matched, "changed", changed, "dryRun", dryRun));
            if (requested > 0) {
                fields.put("requested", requested);
            }
            if (!exceptionId.isEmpty()) {
                fields.put("exceptionId", exceptionId);
            }
            terminal.json(fields);
            return MerlonCli.PASSED;
        }
        terminal.line(
                Texts.count(matched, "finding") + " matched, " + changed + (dryRun ? " would change." : " changed."));
        if (requested > 0) {
            String findings = Texts.count(requested, "finding");
            terminal.line(
                    dryRun
                            ? "This would only be requested for " + findings + ", since it needs approval."
                            : "This is only requested for " + findings
                                    + ", and takes effect when someone else approves "
                                    + api.server().url() + "/exceptions/" + exceptionId);
        }
        return MerlonCli.PASSED;
    }

    private JsonValue await(MerlonApi api, JsonValue accepted) {
        String path = "/findings/actions/" + ApiRequest.encode(accepted.text("id"));
        terminal.note("The server goes on with this even if you stop waiting: "
                + api.server().url() + path);
        JsonValue job = accepted;
        while (job.text("status").equals("running")) {
            terminal.progress(job.number("processed") + " of " + job.number("total") + " findings");
            HttpCaller.pause(POLL_INTERVAL);
            job = api.call(ApiRequest.get(path, Map.of()), "job").get("job");
        }
        if (!job.text("status").equals("completed")) {
            throw new CliException("the action failed after " + job.number("processed") + " of " + job.number("total")
                    + " findings: " + job.text("error"));
        }
        return job;
    }
}
