package dev.merlon.api.admin;

import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.web.Reply;
import dev.merlon.infra.web.request.AlsoAccepts;
import dev.merlon.mail.MailSecurity;
import dev.merlon.mail.MailServer;
import dev.merlon.mail.MailService;
import dev.merlon.mail.MailSettings;
import dev.merlon.notices.ChannelService;
import dev.merlon.notices.ChannelStatus;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/admin/mail_server")
@Tag(name = "Administration")
class MailServerController {
    private static final String ACTION = "manage the mail server";

    record MailServerRecord(
            String host,
            int port,
            MailSecurity security,
            @Nullable String username,
            String from,

            @Schema(description = "The state of the notices that are mailed to users")
            ChannelStatus notices) {}

    record MailServerReply(MailServerRecord mailServer) implements Reply {}

    record TestMail(
            @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
            String to) {}

    private final MailService mail;
    private final ChannelService channels;

    MailServerController(MailService mail, ChannelService channels) {
        this.channels = channels;
        this.mail = mail;
    }

    @PutMapping
    @Requires(Permission.ADMIN)
    @Operation(summary = "Set the SMTP server through which Merlon sends this tenant's mail")
    MailServerReply putMailServer(@RequestBody @AlsoAccepts(MailServerRecord.class) MailSettings body, Caller caller) {
        caller.requireWholeTenant(ACTION);
        return toReply(mail.put(body));
    }

    @GetMapping
    @Requires({Permission.ADMIN, Permission.AUDIT})
    @Operation(summary = "Read the mail server's settings, without its password")
    MailServerReply getMailServer(Caller caller) {
        caller.requireWholeTenant(ACTION);
        return toReply(mail.get());
    }

    @PostMapping("/test")
    @Requires(Permission.ADMIN)
    @Operation(summary = "Send a test mail")
    TestMessageReply testMailServer(@RequestBody TestMail body, Caller caller) {
        caller.requireWholeTenant(ACTION);
        return TestMessageReply.of(mail.test(body.to()));
    }

    @DeleteMapping
    @Requires(Permission.ADMIN)
    @Operation(summary = "Remove the mail server and its password")
    Reply.Done deleteMailServer(Caller caller) {
        caller.requireWholeTenant(ACTION);
        mail.delete();
        return new Reply.Done();
    }

    private MailServerReply toReply(MailServer server) {
        return new MailServerReply(new MailServerRecord(
                server.host(),
                server.port(),
                server.security(),
                server.username(),
                server.fromAddress(),
                channels.statusOfMailToUsers()));
    }
}
