package dev.merlon.console.settings;

import dev.merlon.audit.Audited;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.notices.ChannelService;
import dev.merlon.notices.ChannelSettings;
import dev.merlon.notices.ChannelType;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.View;

/** Creates, changes and tests the channels that receive notices. */
@Controller
@RequestMapping(ChannelSettingsController.PATH)
class ChannelSettingsController {
    static final String PATH = "/app/settings/notices/channels";

    private final ChannelService channels;
    private final SettingsLookups lookups;
    private final Pages pages;

    ChannelSettingsController(ChannelService channels, SettingsLookups lookups, Pages pages) {
        this.channels = channels;
        this.lookups = lookups;
        this.pages = pages;
    }

    @GetMapping("/new")
    @Requires(Permission.ADMIN)
    View createForm(Form query) {
        ChannelType type = query.choice("type", ChannelType.class);
        return type == null ? pages.show("settings/notices/channelTypes", Map.of()) : form(ChannelView.blank(type));
    }

    @PostMapping
    @Requires(Permission.ADMIN)
    @Audited("create-notice-channel")
    View create(Form form) {
        channels.create(settingsOf(form));
        return Pages.redirect(
                NoticeSettingsController.PATH, "The channel has been added. A rule says what it is told.");
    }

    @GetMapping("/{channelId}")
    @Requires(Permission.ADMIN)
    View editForm(@PathVariable String channelId) {
        return form(ChannelView.of(channels.get(channelId), channels));
    }

    @PostMapping("/{channelId}")
    @Requires(Permission.ADMIN)
    @Audited("replace-notice-channel")
    View change(@PathVariable String channelId, Form form) {
        form.requireUnchanged(ChannelView.of(channels.get(channelId), channels));
        channels.replace(channelId, settingsOf(form));
        return Pages.redirect(NoticeSettingsController.PATH, "The channel has been saved.");
    }

    @PostMapping("/{channelId}/test")
    @Requires(Permission.ADMIN)
    @Audited("test-notice-channel")
    View test(@PathVariable String channelId) {
        return TestOutcome.of(channels.test(channelId), "The test message has been accepted.")
                .show(pages);
    }

    @PostMapping("/{channelId}/delete")
    @Requires(Permission.ADMIN)
    @Audited("delete-notice-channel")
    View delete(@PathVariable String channelId) {
        channels.delete(channelId);
        return Pages.redirect(NoticeSettingsController.PATH, "The channel has been deleted.");
    }

    private View form(ChannelView channel) {
        return pages.show("settings/notices/channel", Map.of("channel", channel, "teams", lookups.teams()));
    }

    private static ChannelSettings settingsOf(Form form) {
        return new ChannelSettings(
                form.text("name"),
                form.choice("type", ChannelType.class),
                form.optional("url"),
                form.optional("address"),
                form.values("teamIds"));
    }
}
