package dev.merlon.console.settings;

import dev.merlon.audit.Audited;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.mail.MailSecurity;
import dev.merlon.mail.MailService;
import dev.merlon.mail.MailSettings;
import dev.merlon.notices.ChannelService;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.View;

/** Sets and tests the SMTP server. */
@Controller
@RequestMapping(MailSettingsController.PATH)
class MailSettingsController {
    static final String PATH = "/app/settings/mail";

    private static final MailSettings NO_SERVER = new MailSettings(null, null, null, null, null, null);

    private final MailService mail;
    private final ChannelService channels;
    private final Pages pages;

    MailSettingsController(MailService mail, ChannelService channels, Pages pages) {
        this.mail = mail;
        this.channels = channels;
        this.pages = pages;
    }

    @GetMapping
    @Requires(Permission.AUDIT)
    View details() {
        return pages.show("settings/mail", Map.of("server", stored(), "status", channels.statusOfMailToUsers()));
    }

    @PostMapping
    @Requires(Permission.ADMIN)
    @Audited("put-mail-server")
    View save(Form form) {
        form.requireUnchanged(stored());
        mail.putKeepingPassword(new MailSettings(
                form.text("host"),
                form.longNumber("port"),
                form.choice("security", MailSecurity.class),
                form.optional("username"),
                form.text("password"),
                form.text("from")));
        return Pages.redirect(PATH, "The mail server has been saved.");
    }

    @PostMapping("/test")
    @Requires(Permission.ADMIN)
    @Audited("test-mail-server")
    View test(Form form) {
        return TestOutcome.of(mail.test(form.text("to")), "The mail server has accepted the test mail.")
                .show(pages);
    }

    @PostMapping("/delete")
    @Requires(Permission.ADMIN)
    @Audited("delete-mail-server")
    View delete() {
        mail.delete();
        return Pages.redirect(PATH, "The mail server has been removed.");
    }

    /** Returns the settings without their password. */
    private MailSettings stored() {
        return mail.find()
                .map(server -> new MailSettings(
                        server.host(),
                        (long) server.port(),
                        server.security(),
                        server.username(),
                        null,
                        server.fromAddress()))
                .orElse(NO_SERVER);
    }
}
