package dev.merlon.console;

import dev.merlon.identity.AuthenticationFilter;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.imports.history.ImportHistoryService;
import dev.merlon.infra.errors.ErrorKind;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.signin.SignInPaths;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.View;

@Controller
class HomePageController {
    private final ImportHistoryService imports;

    HomePageController(ImportHistoryService imports) {
        this.imports = imports;
    }

    @GetMapping({"/", "/app", "/app/"})
    @Requires.Nothing
    View home() {
        return Pages.redirect(
                AuthenticationFilter.currentCaller().map(this::startPageOf).orElse(SignInPaths.SIGN_IN));
    }

    private String startPageOf(Caller caller) {
        if (caller.has(Permission.IMPORT) && imports.isEmpty()) {
            return "/app/start";
        }
        return caller.isLimited() ? "/app/mine" : "/app/overview";
    }

    /** Without this, an unknown page would get the API's error in JSON. */
    @GetMapping("/app/{section:(?!assets$).+}/**")
    @Requires.AnyUser
    View unknownPage() {
        throw MerlonException.of(ErrorKind.NOT_FOUND, "there is no page at this address");
    }
}
