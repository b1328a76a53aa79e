package dev.merlon.console;

import dev.merlon.audit.Audited;
import dev.merlon.catalog.owners.Team;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.identity.Caller;
import dev.merlon.identity.PersonalTokenService;
import dev.merlon.identity.Requires;
import dev.merlon.identity.User;
import dev.merlon.infra.errors.Validate;
import dev.merlon.signin.PasswordService;
import dev.merlon.signin.Visitor;
import dev.merlon.signin.sessions.BrowserSessions;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;

/** The signed-in user's own page: who they are, their password and their personal tokens. */
@Controller
class AccountPageController {
    static final String PATH = "/app/account";

    private final PasswordService passwords;
    private final PersonalTokenService tokens;
    private final TeamService teams;
    private final BrowserSessions sessions;
    private final Pages pages;
    private final Clock clock;

    AccountPageController(
            PasswordService passwords,
            PersonalTokenService tokens,
            TeamService teams,
            BrowserSessions sessions,
            Pages pages,
            Clock clock) {
        this.passwords = passwords;
        this.tokens = tokens;
        this.teams = teams;
        this.sessions = sessions;
        this.pages = pages;
        this.clock = clock;
    }

    @GetMapping(PATH)
    @Requires.AnyUser
    View accountPage(Caller caller) {
        User user = caller.requireUser();
        List<String> teamNames = teams.findAll().stream()
                .filter(team -> user.teamIds().contains(team.id()))
                .map(Team::name)
                .sorted()
                .toList();
        return pages.show(
                "account",
                Map.of(
                        "hasPassword",
                        passwords.canUsePassword(user),
                        "tokens",
                        tokens.findAllOf(user.id()),
                        "teams",
                        teamNames));
    }

    @PostMapping(PATH + "/password")
    @Requires.AnyUser
    View changePassword(Form form, Caller caller, HttpServletRequest request, HttpServletResponse response) {
        UUID credentialId = passwords.change(
                caller.requireUser(), form.text("currentPassword"), form.text("password"), Visitor.of(request));
        sessions.start(credentialId, request, response);
        return Pages.redirect(
                PATH, "Your password has been changed. Other browsers that used the old one are signed out.");
    }

    /** Answers with the token and not with a redirect, since its value is known only during this request. */
    @PostMapping(PATH + "/tokens")
    @Requires.AnyUser
    @Audited("create-personal-token")
    View createToken(Form form, Caller caller) {
        String days = Validate.choice("days", form.text("days"), List.of("30", "90", "365", "never"));
        Instant expiresAt = days.equals("never") ? null : clock.instant().plus(Duration.ofDays(Long.parseLong(days)));
        String value =
                tokens.create(caller, form.text("name"), Set.of(), expiresAt).value();
        return pages.show("component/shownOnce", Map.of("label", "Your new token", "value", value, "doneUrl", PATH));
    }

    @PostMapping(PATH + "/tokens/{tokenId}/revoke")
    @Requires.AnyUser
    @Audited("revoke-personal-token")
    View revokeToken(@PathVariable String tokenId, Caller caller) {
        tokens.revoke(caller.accountId(), tokenId);
        return Pages.redirect(PATH, "The token has been revoked.");
    }
}
