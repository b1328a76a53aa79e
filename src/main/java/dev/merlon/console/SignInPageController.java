package dev.merlon.console;

import dev.merlon.identity.AuthenticationFilter;
import dev.merlon.identity.Requires;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.signin.PasswordService;
import dev.merlon.signin.SignInPaths;
import dev.merlon.signin.SignInSettingsService;
import dev.merlon.signin.SingleSignOnService;
import dev.merlon.signin.Visitor;
import dev.merlon.signin.sessions.BrowserSessions;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;

@Controller
class SignInPageController {
    /** The session attribute that keeps the {@link ReturnPath} while the browser is at the OIDC provider. */
    private static final String RETURN_PATH = "returnPath";

    private final PasswordService passwords;
    private final SingleSignOnService singleSignOn;
    private final SignInSettingsService settings;
    private final BrowserSessions sessions;
    private final Pages pages;

    SignInPageController(
            PasswordService passwords,
            SingleSignOnService singleSignOn,
            SignInSettingsService settings,
            BrowserSessions sessions,
            Pages pages) {
        this.passwords = passwords;
        this.singleSignOn = singleSignOn;
        this.settings = settings;
        this.sessions = sessions;
        this.pages = pages;
    }

    @GetMapping(SignInPaths.SIGN_IN)
    @Requires.Nothing
    View signInPage(HttpServletRequest request) {
        ReturnPath next = ReturnPath.of(request.getParameter("next"));
        return AuthenticationFilter.currentCaller().isPresent()
                ? Pages.redirect(next.path())
                : page(VisitorForm.empty(), next, request.getParameter("signedOut") != null);
    }

    @PostMapping(SignInPaths.SIGN_IN)
    @Requires.Nothing
    View signIn(HttpServletRequest request, HttpServletResponse response) {
        VisitorForm form = VisitorForm.of(request);
        ReturnPath next = ReturnPath.of(form.value("next"));
        try {
            sessions.start(
                    passwords.signIn(form.value("email"), form.value("password"), Visitor.of(request)),
                    request,
                    response);
            return Pages.redirect(next.path());
        } catch (MerlonException error) {
            return page(form.rejected(error, "email", "password"), next, false);
        }
    }

    /** This is a link and not a form, so that a provider's own page of applications can lead here too. */
    @GetMapping("/app/sso")
    @Requires.Nothing
    View startSingleSignOn(HttpServletRequest request, HttpServletResponse response) {
        ReturnPath next = ReturnPath.of(request.getParameter("next"));
        try {
            String providerUrl = singleSignOn.start(request, response);
            request.getSession().setAttribute(RETURN_PATH, next.path());
            return Pages.redirect(providerUrl);
        } catch (MerlonException error) {
            return page(VisitorForm.empty().rejected(error), next, false);
        }
    }

    @GetMapping(SignInPaths.SSO_CALLBACK)
    @Requires.Nothing
    View finishSingleSignOn(HttpServletRequest request, HttpServletResponse response) {
        HttpSession session = request.getSession(false);
        ReturnPath next = ReturnPath.of(session == null ? null : session.getAttribute(RETURN_PATH));
        try {
            sessions.start(singleSignOn.finish(request, response), request, response);
            return Pages.redirect(next.path());
        } catch (MerlonException error) {
            return page(VisitorForm.empty().rejected(error), next, false);
        }
    }

    @PostMapping("/app/sign-out")
    @Requires.Nothing
    View signOut(HttpServletRequest request) {
        sessions.end(request);
        return Pages.redirect(SignInPaths.SIGN_IN + "?signedOut");
    }

    private View page(VisitorForm form, ReturnPath next, boolean hasSignedOut) {
        return pages.show(
                "signIn",
                form.error(),
                Map.of("form", form, "methods", settings.get(), "next", next, "hasSignedOut", hasSignedOut));
    }
}
