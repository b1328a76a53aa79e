package dev.merlon.console.start;

import dev.merlon.console.Pages;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.View;

/** The ways to get findings into Merlon. */
@Controller
class StartPageController {
    static final String PATH = "/app/start";

    private final Pages pages;

    StartPageController(Pages pages) {
        this.pages = pages;
    }

    @GetMapping(PATH)
    @Requires(Permission.ADMIN)
    View startPage() {
        return pages.show("start/start", Map.of());
    }
}
