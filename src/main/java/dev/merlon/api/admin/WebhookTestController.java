package dev.merlon.api.admin;

import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.webhooks.WebhookTester;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Administration")
class WebhookTestController {
    private final WebhookTester tester;

    WebhookTestController(WebhookTester tester) {
        this.tester = tester;
    }

    @PostMapping("/admin/webhooks/{webhookId}/test")
    @Requires(Permission.ADMIN)
    @Operation(summary = "Post a signed test message to a webhook")
    TestMessageReply testWebhook(@PathVariable String webhookId, Caller caller) {
        caller.requireWholeTenant("manage webhooks");
        return TestMessageReply.of(tester.test(webhookId));
    }
}
