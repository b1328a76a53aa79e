package dev.merlon.console.findings;

import dev.merlon.console.Form;
import dev.merlon.console.Link;
import dev.merlon.console.Pages;
import dev.merlon.findings.views.SavedViewService;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Requires;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;

@Controller
class SavedViewPageController {
    private static final String PATH = "/app/findings/views";

    private final SavedViewService views;
    private final Pages pages;

    SavedViewPageController(SavedViewService views, Pages pages) {
        this.views = views;
        this.pages = pages;
    }

    @GetMapping(PATH)
    @Requires.AnyUser
    View viewsDrawer(Form form, Caller caller) {
        return pages.show(
                "findings/views",
                Map.of(
                        "query",
                        FindingsFilter.of(form.toLink()).link().query(),
                        "views",
                        views.findAllOf(caller.accountId())));
    }

    @PostMapping(PATH)
    @Requires.AnyUser
    View saveView(Form form, Caller caller) {
        Link view = Link.FINDINGS.withQuery(form.text("query"));
        views.save(caller.accountId(), form.text("name"), view.query());
        return Pages.redirect(view.url(), "The view has been saved.");
    }

    @PostMapping(PATH + "/{viewId}/delete")
    @Requires.AnyUser
    View deleteView(@PathVariable String viewId, Caller caller) {
        views.delete(caller.accountId(), viewId);
        return Pages.redirect(Link.FINDINGS.url(), "The view has been deleted.");
    }
}
