package dev.merlon.console.settings;

import dev.merlon.audit.Audited;
import dev.merlon.console.Display;
import dev.merlon.console.Form;
import dev.merlon.console.Option;
import dev.merlon.console.Pages;
import dev.merlon.domain.Ids;
import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.paging.Pager;
import dev.merlon.infra.web.ServerUrl;
import dev.merlon.mail.MailService;
import dev.merlon.notices.ChannelService;
import dev.merlon.notices.DigestSchedule;
import dev.merlon.notices.NoticeChannel;
import dev.merlon.notices.NoticeRule;
import dev.merlon.notices.Recipient;
import dev.merlon.notices.RuleDefinition;
import dev.merlon.notices.RuleService;
import dev.merlon.notices.RuleSettings;
import dev.merlon.notices.RuleType;
import java.time.DayOfWeek;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.View;

/** Lists the channels and rules for notices, and edits the rules. */
@Controller
@RequestMapping(NoticeSettingsController.PATH)
class NoticeSettingsController {
    static final String PATH = "/app/settings/notices";

    private final RuleService rules;
    private final ChannelService channels;
    private final MailService mail;
    private final SettingsLookups lookups;
    private final Pages pages;

    NoticeSettingsController(
            RuleService rules, ChannelService channels, MailService mail, SettingsLookups lookups, Pages pages) {
        this.rules = rules;
        this.channels = channels;
        this.mail = mail;
        this.lookups = lookups;
        this.pages = pages;
    }

    @GetMapping
    @Requires(Permission.AUDIT)
    View list() {
        List<NoticeChannel> stored = allChannels();
        return pages.show(
                "settings/notices/list",
                Map.of(
                        "channels",
                        viewsOf(stored),
                        "statuses",
                        channels.statusOf(stored),
                        "rules",
                        rules.list(lookups.first(Pager.MAX_PAGE_SIZE)).items(),
                        "teams",
                        lookups.teams(),
                        "hasMail",
                        mail.isConfigured()));
    }

    @GetMapping("/rules/new")
    @Requires(Permission.ADMIN)
    View createForm(Form query) {
        RuleType type = query.choice("type", RuleType.class);
        return type == null
                ? pages.show("settings/notices/ruleTypes", Map.of())
                : form(PATH + "/rules", blank(type), true);
    }

    @PostMapping("/rules")
    @Requires(Permission.ADMIN)
    @Audited("create-notice-rule")
    View create(Form form) {
        rules.create(
                settingsOf(form, blank(Validate.required("type", form.choice("type", RuleType.class)))),
                ServerUrl.ofCurrentRequest());
        return Pages.redirect(PATH, "The rule has been added. It announces what happens from now on.");
    }

    @GetMapping("/rules/{ruleId}")
    @Requires(Permission.AUDIT)
    View details(@PathVariable String ruleId) {
        NoticeRule rule = rules.get(ruleId);
        return form(PATH + "/rules/" + rule.id(), rule.definition(), false);
    }

    @PostMapping("/rules/{ruleId}")
    @Requires(Permission.ADMIN)
    @Audited("replace-notice-rule")
    View change(@PathVariable String ruleId, Form form) {
        RuleDefinition stored = rules.get(ruleId).definition();
        form.requireUnchanged(stored);
        rules.replace(ruleId, settingsOf(form, stored), ServerUrl.ofCurrentRequest());
        return Pages.redirect(PATH, "The rule has been saved.");
    }

    @PostMapping("/rules/{ruleId}/delete")
    @Requires(Permission.ADMIN)
    @Audited("delete-notice-rule")
    View delete(@PathVariable String ruleId) {
        rules.delete(ruleId);
        return Pages.redirect(PATH, "The rule has been deleted.");
    }

    private View form(String url, RuleDefinition rule, boolean isNew) {
        List<Option> options = allChannels().stream()
                .map(channel -> new Option(channel.id().toString(), channel.name()))
                .toList();
        return pages.show(
                "settings/notices/rule",
                Map.of("url", url, "rule", rule, "isNew", isNew, "channels", options, "teams", lookups.teams()));
    }

    private List<NoticeChannel> allChannels() {
        return channels.list(lookups.first(Pager.MAX_PAGE_SIZE)).items();
    }

    private List<ChannelView> viewsOf(List<NoticeChannel> stored) {
        return stored.stream().map(channel -> ChannelView.of(channel, channels)).toList();
    }

    private static RuleDefinition blank(RuleType type) {
        return new RuleDefinition(
                Display.label(type),
                type,
                FindingCriteria.NONE,
                List.of(),
                List.of(),
                type.defaultDays(),
                type == RuleType.WEEKLY_DIGEST ? DigestSchedule.of(null) : null);
    }

    private static RuleSettings settingsOf(Form form, RuleDefinition stored) {
        List<UUID> channelIds = form.values("channelIds").stream()
                .map(id ->
                        Ids.parse(id).orElseThrow(() -> MerlonException.badValue("channelIds", id, "is not a channel")))
                .toList();
        DigestSchedule.Given schedule = stored.schedule() == null
                ? null
                : new DigestSchedule.Given(
                        form.choice("day", DayOfWeek.class), form.longNumber("hour"), form.optional("timeZone"));
        return new RuleSettings(
                form.text("name"),
                stored.type(),
                new RuleFilterFields(stored).changedBy(form),
                channelIds,
                form.choices("to", Recipient.class),
                form.longNumber("days"),
                schedule);
    }
}
