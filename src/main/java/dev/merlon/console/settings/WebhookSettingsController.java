package dev.merlon.console.settings;

import dev.merlon.audit.Audited;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.domain.Ids;
import dev.merlon.events.EventType;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.paging.Pager;
import dev.merlon.webhooks.WebhookService;
import dev.merlon.webhooks.WebhookTester;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.View;

/** Creates, tests and deletes webhooks, and shows how their deliveries go. */
@Controller
@RequestMapping(WebhookSettingsController.PATH)
class WebhookSettingsController {
    static final String PATH = "/app/settings/webhooks";

    private final WebhookService webhooks;
    private final WebhookTester tester;
    private final SettingsLookups lookups;
    private final Pages pages;

    WebhookSettingsController(WebhookService webhooks, WebhookTester tester, SettingsLookups lookups, Pages pages) {
        this.webhooks = webhooks;
        this.tester = tester;
        this.lookups = lookups;
        this.pages = pages;
    }

    @GetMapping
    @Requires(Permission.AUDIT)
    View list() {
        return pages.show("settings/webhooks/list", Map.of("webhooks", all(), "teams", lookups.teams()));
    }

    @GetMapping("/new")
    @Requires(Permission.ADMIN)
    View createForm() {
        return pages.show("settings/webhooks/create", Map.of("teams", lookups.teams()));
    }

    @GetMapping("/{webhookId}/copy")
    @Requires(Permission.ADMIN)
    View copyForm(@PathVariable String webhookId) {
        return pages.show("settings/webhooks/create", Map.of("teams", lookups.teams(), "original", get(webhookId)));
    }

    @PostMapping
    @Requires(Permission.ADMIN)
    @Audited("create-webhook")
    View create(Form form) {
        WebhookService.Created created = webhooks.create(
                form.text("url").strip(),
                form.choices("eventTypes", EventType.class),
                lookups.chosenTeams(form),
                Ids.parse(form.text("copyOf")).orElse(null));
        return pages.show(
                "component/shownOnce",
                Map.of("label", "The secret that signs each delivery", "value", created.secret(), "doneUrl", PATH));
    }

    @GetMapping("/{webhookId}")
    @Requires(Permission.AUDIT)
    View details(@PathVariable String webhookId) {
        return pages.show("settings/webhooks/details", Map.of("view", get(webhookId), "teams", lookups.teams()));
    }

    @PostMapping("/{webhookId}/test")
    @Requires(Permission.ADMIN)
    @Audited("test-webhook")
    View test(@PathVariable String webhookId) {
        return TestOutcome.of(tester.test(webhookId), "The receiver has accepted the test message.")
                .show(pages);
    }

    @PostMapping("/{webhookId}/delete")
    @Requires(Permission.ADMIN)
    @Audited("delete-webhook")
    View delete(@PathVariable String webhookId) {
        webhooks.delete(webhookId);
        return Pages.redirect(PATH, "The webhook has been deleted.");
    }

    private List<WebhookView> all() {
        return webhooks.list(lookups.first(Pager.MAX_PAGE_SIZE))
                .map(webhook -> new WebhookView(webhook, webhooks.maskedUrl(webhook)))
                .items();
    }

    private WebhookView get(String id) {
        return all().stream()
                .filter(view -> view.webhook().id().toString().equals(id))
                .findFirst()
                .orElseThrow(() -> MerlonException.notFound("webhook", id));
    }
}
