package dev.merlon.console.settings;

import dev.merlon.applications.AppComponent;
import dev.merlon.applications.Application;
import dev.merlon.applications.ApplicationRebuilder;
import dev.merlon.applications.ApplicationService;
import dev.merlon.applications.ApplicationSettings;
import dev.merlon.audit.AuditContext;
import dev.merlon.audit.Audited;
import dev.merlon.console.Form;
import dev.merlon.console.Link;
import dev.merlon.console.Pages;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.Patch;
import dev.merlon.infra.paging.Page;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.View;

/** Edits the catalog of applications. */
@Controller
@RequestMapping(ApplicationSettingsController.PATH)
class ApplicationSettingsController {
    static final String PATH = "/app/settings/applications";

    private final ApplicationService applications;
    private final ApplicationRebuilder rebuilder;
    private final SettingsLookups lookups;
    private final Pages pages;

    ApplicationSettingsController(
            ApplicationService applications, ApplicationRebuilder rebuilder, SettingsLookups lookups, Pages pages) {
        this.applications = applications;
        this.rebuilder = rebuilder;
        this.lookups = lookups;
        this.pages = pages;
    }

    @GetMapping
    @Requires(Permission.AUDIT)
    View list(Form query) {
        Page<Application> found = applications.list(
                AccessScope.EVERYTHING, query.optional("q"), lookups.page(query, "applications", query.text("q")));
        return pages.show(
                "settings/applications/list",
                Map.of("applications", found, "index", applications.teams(), "teams", lookups.teams()));
    }

    @PostMapping("/rebuild")
    @Requires(Permission.ADMIN)
    @Audited("rebuild-applications")
    View rebuild(Caller caller) {
        ApplicationRebuilder.RebuildResult result = rebuilder.rebuild(AccessScope.EVERYTHING, false, caller);
        return Pages.redirect(
                PATH,
                "The catalog has been rebuilt: %d added, %d changed and %d removed."
                        .formatted(result.numCreated(), result.numChanged(), result.numRemoved()));
    }

    @GetMapping("/new")
    @Requires(Permission.ADMIN)
    View createForm() {
        return pages.show(
                "settings/applications/create", Map.of("details", ApplicationFields.BLANK, "teams", lookups.teams()));
    }

    @PostMapping
    @Requires(Permission.ADMIN)
    @Audited("create-application")
    View create(Form form, Caller caller) {
        Application created = applications.create(ApplicationFields.BLANK.changedBy(form), caller);
        return backTo(created.id().toString(), "The application has been created. Now add its components.");
    }

    @GetMapping("/{id}")
    @Requires(Permission.AUDIT)
    View details(@PathVariable String id) {
        Application application = applications.get(id, AccessScope.EVERYTHING);
        return pages.show(
                "settings/applications/application",
                Map.of(
                        "application",
                        application,
                        "details",
                        ApplicationFields.of(application, applications.teams()),
                        "teams",
                        lookups.teams(),
                        "repositories",
                        lookups.repositories()));
    }

    @PostMapping("/{id}")
    @Requires(Permission.ADMIN)
    @Audited("change-application")
    View change(@PathVariable String id, Form form, Caller caller) {
        ApplicationFields stored =
                ApplicationFields.of(applications.get(id, AccessScope.EVERYTHING), applications.teams());
        form.requireUnchanged(stored);
        applications.update(id, stored.changedBy(form), AccessScope.EVERYTHING, caller);
        return backTo(id, "The application has been saved.");
    }

    @PostMapping("/{id}/restore")
    @Requires(Permission.ADMIN)
    @Audited("change-application")
    View restore(@PathVariable String id, Caller caller) {
        applications.update(
                id,
                new ApplicationSettings(Patch.of(null), Patch.of(null), Patch.of(null), Patch.of(null), Patch.of(null)),
                AccessScope.EVERYTHING,
                caller);
        return backTo(id, "The application is again as Merlon found it.");
    }

    @PostMapping("/{id}/delete")
    @Requires(Permission.ADMIN)
    @Audited("delete-application")
    View delete(@PathVariable String id, Caller caller) {
        applications.delete(id, AccessScope.EVERYTHING, caller);
        return Pages.redirect(PATH, "The application has been deleted.");
    }

    @GetMapping("/{id}/components/new")
    @Requires(Permission.ADMIN)
    View componentForm(@PathVariable String id) {
        return pages.show(
                "settings/applications/component",
                Map.of(
                        "url",
                        PATH + "/"
                                + applications.get(id, AccessScope.EVERYTHING).id() + "/components",
                        "repositories",
                        lookups.repositories()));
    }

    @PostMapping("/{id}/components")
    @Requires(Permission.ADMIN)
    @Audited("change-application")
    View addComponent(@PathVariable String id, Form form, Caller caller) {
        String repository = form.optional("repositoryId");
        ApplicationSettings.SourceInput source = new ApplicationSettings.SourceInput(
                form.choice("kind", AppComponent.Kind.class),
                repository == null ? null : lookups.repositories().idOf("repositoryId", repository),
                form.optional("path"));
        applications.addComponent(
                id,
                new ApplicationSettings.ComponentInput(form.optional("name"), form.optional("type"), source),
                caller);
        return backTo(id, "The component has been added.");
    }

    @PostMapping("/{id}/components/{componentId}/delete")
    @Requires(Permission.ADMIN)
    @Audited("change-application")
    View removeComponent(@PathVariable String id, @PathVariable String componentId, Caller caller) {
        applications.removeComponent(AuditContext.setTarget(id), componentId, caller);
        return backTo(id, "The component has been removed.");
    }

    private static View backTo(String id, String notice) {
        return Pages.redirect(Link.to(PATH).slash(id).url(), notice);
    }
}
