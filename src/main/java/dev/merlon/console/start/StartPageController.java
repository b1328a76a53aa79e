package dev.merlon.console.start;

import dev.merlon.audit.Audited;
import dev.merlon.console.Option;
import dev.merlon.console.Pages;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.identity.ServiceAccount;
import dev.merlon.identity.ServiceAccountService;
import dev.merlon.imports.ImportService;
import dev.merlon.imports.history.ImportHistoryService;
import dev.merlon.infra.web.ServerUrl;
import java.util.Map;
import java.util.Set;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;

/** The ways to get findings into Merlon, and a token for a CI job. */
@Controller
class StartPageController {
    static final String PATH = "/app/start";

    private final ImportService importer;
    private final ImportHistoryService history;
    private final ServiceAccountService accounts;
    private final Pages pages;

    StartPageController(
            ImportService importer, ImportHistoryService history, ServiceAccountService accounts, Pages pages) {
        this.importer = importer;
        this.history = history;
        this.accounts = accounts;
        this.pages = pages;
    }

    @GetMapping(PATH)
    @Requires(Permission.IMPORT)
    View startPage() {
        return pages.show(
                "start/start",
                Map.of(
                        "isFirstVisit", history.isEmpty(),
                        "formats",
                                importer.formats().stream()
                                        .sorted()
                                        .map(format -> new Option(format, format))
                                        .toList(),
                        "recipes", new CiRecipes(ServerUrl.ofCurrentRequest(), null)));
    }

    /** Answers with the token and not with a redirect, since its value is known only during this request. */
    @PostMapping(PATH + "/token")
    @Requires(Permission.ADMIN)
    @Audited("create-service-account")
    View createToken(Caller caller) {
        caller.requireWholeTenant("manage service accounts");
        String token = accounts.create(new ServiceAccount.AccountSettings(
                        "CI uploads", "Merlon", Set.of(Permission.IMPORT), null, null, null))
                .token();
        return pages.show("start/ciSteps", Map.of("recipes", new CiRecipes(ServerUrl.ofCurrentRequest(), token)));
    }
}
