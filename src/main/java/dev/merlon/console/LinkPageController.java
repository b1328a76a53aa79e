package dev.merlon.console;

import dev.merlon.identity.Requires;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.signin.LinkRedeemer;
import dev.merlon.signin.SignInPaths;
import dev.merlon.signin.SignInSettingsService;
import dev.merlon.signin.Visitor;
import dev.merlon.signin.sessions.BrowserSessions;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;

/** The page behind every one-time link: the first admin, an invitation and a password reset. */
@Controller
class LinkPageController {
    private final LinkRedeemer links;
    private final SignInSettingsService settings;
    private final BrowserSessions sessions;
    private final Pages pages;

    LinkPageController(LinkRedeemer links, SignInSettingsService settings, BrowserSessions sessions, Pages pages) {
        this.links = links;
        this.settings = settings;
        this.sessions = sessions;
        this.pages = pages;
    }

    @GetMapping(SignInPaths.LINK)
    @Requires.Nothing
    View linkPage(HttpServletRequest request) {
        VisitorForm form = VisitorForm.of(request);
        return page(form, links.open(form.value("token")));
    }

    @PostMapping(SignInPaths.LINK)
    @Requires.Nothing
    View useLink(HttpServletRequest request, HttpServletResponse response) {
        VisitorForm form = VisitorForm.of(request);
        String token = form.value("token");
        LinkRedeemer.OpenLink link = links.open(token);
        var answers = new LinkRedeemer.Answers(form.value("name"), form.value("email"), form.value("password"));
        try {
            sessions.start(links.redeem(token, link, answers, Visitor.of(request)), request, response);
            return Pages.redirect(ReturnPath.HOME);
        } catch (MerlonException error) {
            return page(form.rejected(error, "name", "email", "password"), link);
        }
    }

    private View page(VisitorForm form, LinkRedeemer.OpenLink link) {
        return pages.show("link", form.error(), Map.of("form", form, "link", link, "methods", settings.get()));
    }
}
