package dev.merlon.console.start;

import dev.merlon.audit.Audited;
import dev.merlon.console.Pages;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.sample.SampleDataService;
import dev.merlon.sample.SampleStatus;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;

/** Loads and removes the sample data. */
@Controller
class SampleDataPageController {
    private static final String PATH = StartPageController.PATH + "/sample";

    private final SampleDataService samples;
    private final Pages pages;

    SampleDataPageController(SampleDataService samples, Pages pages) {
        this.samples = samples;
        this.pages = pages;
    }

    @PostMapping(PATH)
    @Requires(Permission.ADMIN)
    @Audited("load-sample-data")
    View loadSample(Caller caller) {
        samples.load(caller);
        return Pages.redirect(PATH);
    }

    /** Shows the progress, and leads on when there is nothing more to wait for. */
    @GetMapping(PATH)
    @Requires(Permission.READ)
    View sampleProgress() {
        SampleStatus status = samples.status().orElse(null);
        if (status == null) {
            return Pages.redirect("/app");
        }
        return status.isLoading() || status.hasFailed()
                ? pages.show("start/sample", Map.of("status", status))
                : Pages.redirect("/app/overview");
    }

    @PostMapping(PATH + "/remove")
    @Requires(Permission.ADMIN)
    @Audited("remove-sample-data")
    View removeSample(Caller caller) {
        samples.remove(caller);
        return Pages.redirect("/app", "The sample data has been removed.");
    }
}
