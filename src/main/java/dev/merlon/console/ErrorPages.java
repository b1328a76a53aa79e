package dev.merlon.console;

import dev.merlon.identity.AuthenticationFilter;
import dev.merlon.infra.errors.ErrorKind;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.web.ApiErrorMapper;
import dev.merlon.signin.SignInPaths;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.servlet.View;

/**
 * Shows a page's errors as a page, where the API would answer in JSON. A script's request gets only the message, which
 * {@code forms.js} puts beside the field that it names. So a controller lets a service's error pass.
 */
@ControllerAdvice(basePackageClasses = ErrorPages.class)
@Order(Ordered.HIGHEST_PRECEDENCE)
class ErrorPages {
    private final Pages pages;

    ErrorPages(Pages pages) {
        this.pages = pages;
    }

    /** A visitor is sent to sign in, and then back to the page that they asked for. */
    @ExceptionHandler
    View handle(Exception failure, HttpServletRequest request) {
        MerlonException error = ApiErrorMapper.map(failure);
        if (error.kind() == ErrorKind.UNAUTHENTICATED && !Pages.isFromScript(request)) {
            return Pages.redirect(ReturnPath.of(request).addedTo(SignInPaths.SIGN_IN));
        }
        return pages.show(templateFor(request), error, parametersOf(error));
    }

    void write(HttpServletRequest request, HttpServletResponse response, MerlonException error) throws IOException {
        if (!response.isCommitted()) {
            response.resetBuffer();
            pages.write(templateFor(request), error, parametersOf(error), request, response);
        }
    }

    /** A user who has signed in again in another tab gets the new session's token, so the script can send the form again. */
    void writeStaleForm(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (Pages.isFromScript(request)) {
            if (AuthenticationFilter.currentCaller().isEmpty()) {
                write(request, response, MerlonException.unauthorized("your session has ended"));
                return;
            }
            response.setHeader("X-CSRF-TOKEN", Pages.csrfTokenOf(request));
        }
        write(
                request,
                response,
                MerlonException.forbidden(
                        "this form has expired, and nothing was changed; reload it, and check that cookies are allowed"));
    }

    private static String templateFor(HttpServletRequest request) {
        return Pages.isFromScript(request) ? "errorMessage" : "error";
    }

    private static Map<String, String> parametersOf(MerlonException error) {
        String title = switch (error.kind()) {
            case NOT_FOUND -> "Page not found";
            case FORBIDDEN -> "You may not do that";
            case GONE -> "This link no longer works";
            case TOO_MANY -> "Too many requests";
            case UNAVAILABLE -> "Merlon is unavailable";
            case INTERNAL -> "Something went wrong";
            default -> "That did not work";
        };
        return Map.of(
                "title", title,
                "message", Display.sentence(error),
                "field", Objects.toString(error.context().get("name"), ""),
                "version", Objects.toString(error.context().get(Form.VERSION), ""));
    }
}
