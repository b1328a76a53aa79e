package dev.merlon.ops.scrubbing;

import static dev.merlon.leaks.ScrubbedTable.PullRequestLink.FINDING_AND_NUMBER;
import static dev.merlon.leaks.ScrubbedTable.PullRequestLink.FINDING_ID;
import static dev.merlon.leaks.ScrubbedTable.PullRequestLink.ID_OF_FINDING;
import static dev.merlon.leaks.ScrubbedTable.PullRequestLink.STREAM_ID;
import static dev.merlon.leaks.ScrubbedTable.PullRequestLink.STREAM_IDS;
import static dev.merlon.leaks.ScrubbedTable.table;

import dev.merlon.leaks.ScrubbedTable;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Lists every stored column that may quote a secret. When a scanner reports a secret, its value is masked in all of
 * them. Add any new column that stores free text. Paths, rule ids, names and hashes are not scrubbed.
 */
@Configuration(proxyBeanMethods = false)
class ScrubbedColumns {
    @Bean
    List<ScrubbedTable> scrubbedTables() {
        return List.of(
                table("finding_report")
                        .json("details", "evidence")
                        .text("suppression", "unapproved_suppression")
                        .linkedBy(STREAM_ID)
                        .fromScanners(),
                // A pull request shares descriptions with branches, so DescriptionRepository scrubs those.
                table("description").text("text").fromScanners(),
                table("finding").text("user_notes").json("follow_up").linkedBy(ID_OF_FINDING),
                table("finding_state")
                        .json("package_summary")
                        .linkedBy(STREAM_ID)
                        .fromScanners(),
                table("allowlist").text("reason").linkedBy(FINDING_ID),
                table("finding_history").text("text", "from_value", "to_value").linkedBy(FINDING_ID),
                table("exception_request").json("decision").text("comment"),
                table("vex_statement").text("detail"),
                table("migrated_record").json("decision"),
                table("migrated_group").json("identity"),
                table("action_job").json("action"),
                table("decision_undo").json("replaced"),
                table("event").text("reason").json("data").linkedBy(FINDING_AND_NUMBER),
                table("import").json("receipt").linkedBy(STREAM_IDS),
                table("ticket")
                        .text("title", "comment", "last_error")
                        .json("request")
                        .linkedBy(FINDING_ID),
                table("pull_request_check").text("last_error"),
                table("model_triage").json("triage").linkedBy(FINDING_ID),
                table("proposal").json("terms", "pull_request"),
                table("chat_session").text("title"),
                table("chat_message").text("content"),
                table("escalation").text("reasoning"),
                table("campaign").json("definition"),
                table("campaign_run").json("terms"),
                table("catalog_file").text("content").json("descriptor"),
                table("application").json("document"),
                table("cloud_scan").text("failure_reason"),
                table("cloud_resource").freeFormJson("tags", "document"),
                table("pentest_scan").json("summary", "details"),
                table("pentest_credential").json("validation"));
    }
}
