package dev.merlon.console.settings;

import dev.merlon.console.Pages;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.View;

/** Leads to the first page of the settings. */
@Controller
class SettingsPageController {
    @GetMapping("/app/settings")
    @Requires(Permission.AUDIT)
    View settings() {
        return Pages.redirect(UserSettingsController.PATH);
    }
}
