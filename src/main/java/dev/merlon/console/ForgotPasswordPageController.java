package dev.merlon.console;

import dev.merlon.identity.Requires;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.signin.PasswordResetMailer;
import dev.merlon.signin.Visitor;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;

@Controller
class ForgotPasswordPageController {
    private static final String PATH = "/app/forgot-password";

    private final PasswordResetMailer mailer;
    private final Pages pages;

    ForgotPasswordPageController(PasswordResetMailer mailer, Pages pages) {
        this.mailer = mailer;
        this.pages = pages;
    }

    @GetMapping(PATH)
    @Requires.Nothing
    View forgotPasswordPage(HttpServletRequest request) {
        return page(VisitorForm.empty(), request.getParameter("sent") != null);
    }

    @PostMapping(PATH)
    @Requires.Nothing
    View requestReset(HttpServletRequest request) {
        VisitorForm form = VisitorForm.of(request);
        try {
            mailer.request(form.value("email"), Visitor.of(request));
            return Pages.redirect(PATH + "?sent");
        } catch (MerlonException error) {
            return page(form.rejected(error, "email"), false);
        }
    }

    private View page(VisitorForm form, boolean isSent) {
        return pages.show(
                "forgotPassword",
                form.error(),
                Map.of("form", form, "canMail", mailer.isAvailable(), "isSent", isSent));
    }
}
