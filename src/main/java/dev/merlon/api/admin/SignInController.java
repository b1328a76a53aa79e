package dev.merlon.api.admin;

import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.web.Reply;
import dev.merlon.infra.web.ServerUrl;
import dev.merlon.infra.web.request.AlsoAccepts;
import dev.merlon.signin.LinkIssuer;
import dev.merlon.signin.OidcRequest;
import dev.merlon.signin.OidcSettings;
import dev.merlon.signin.SignInPaths;
import dev.merlon.signin.SignInSettingsService;
import dev.merlon.signin.SignInSettingsService.SignInMethods;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Administration")
class SignInController {
    private static final String ACTION = "manage sign-in";

    @AlsoAccepts(SignInRecord.class)
    record SignInChanges(
            @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
            Boolean passwordsEnabled) {}

    record SignInRecord(
            boolean passwordsEnabled,

            @Schema(description = "The URL to register at the OIDC provider, for the host of this request")
            String redirectUri,

            @Nullable OidcSettings oidc) {}

    record SignInReply(SignInRecord signIn) implements Reply {
        static SignInReply of(SignInMethods methods) {
            String redirectUri = ServerUrl.ofCurrentRequest() + SignInPaths.SSO_CALLBACK;
            return new SignInReply(new SignInRecord(methods.passwordsEnabled(), redirectUri, methods.oidc()));
        }
    }

    record PasswordResetReply(
            @Schema(description = "Works once, and is shown only here")
            String resetUrl,

            Instant expiresAt) implements Reply {}

    private final SignInSettingsService settings;
    private final LinkIssuer links;

    SignInController(SignInSettingsService settings, LinkIssuer links) {
        this.settings = settings;
        this.links = links;
    }

    @GetMapping("/admin/sign_in")
    @Requires({Permission.ADMIN, Permission.AUDIT})
    @Operation(summary = "Read how users sign in")
    SignInReply getSignIn(Caller caller) {
        caller.requireWholeTenant(ACTION);
        return SignInReply.of(settings.get());
    }

    @PatchMapping("/admin/sign_in")
    @Requires(Permission.ADMIN)
    @Operation(summary = "Turn passwords on or off")
    SignInReply changeSignIn(@RequestBody SignInChanges body, Caller caller) {
        caller.requireWholeTenant(ACTION);
        return SignInReply.of(
                settings.setPasswordsEnabled(Validate.required("passwordsEnabled", body.passwordsEnabled())));
    }

    @PutMapping("/admin/sign_in/oidc")
    @Requires(Permission.ADMIN)
    @Operation(summary = "Set or replace the OIDC provider, with its groups' roles and teams")
    SignInReply putOidcProvider(@RequestBody OidcRequest body, Caller caller) {
        caller.requireWholeTenant(ACTION);
        return SignInReply.of(settings.putProvider(body));
    }

    @DeleteMapping("/admin/sign_in/oidc")
    @Requires(Permission.ADMIN)
    @Operation(summary = "Remove the OIDC provider, and turn passwords on")
    SignInReply deleteOidcProvider(Caller caller) {
        caller.requireWholeTenant(ACTION);
        return SignInReply.of(settings.deleteProvider());
    }

    @PostMapping("/admin/users/{userId}/password_reset")
    @Requires(Permission.ADMIN)
    @Operation(summary = "Issue a link with which a user chooses a new password; it also replaces an invitation")
    PasswordResetReply issuePasswordReset(@PathVariable String userId, Caller caller) {
        caller.requireWholeTenant(ACTION);
        LinkIssuer.IssuedLink link = links.issueReset(userId, caller, ServerUrl.ofCurrentRequest());
        return new PasswordResetReply(link.url(), link.expiresAt());
    }
}
