package dev.merlon.console.settings;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.audit.Audited;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.domain.Severity;
import dev.merlon.findings.PriorityLabel;
import dev.merlon.findings.priority.SlaService;
import dev.merlon.findings.priority.SlaService.Sla;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.errors.MerlonException;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.View;

/** Sets the days within which findings must be fixed. */
@Controller
@RequestMapping(SlaSettingsController.PATH)
class SlaSettingsController {
    static final String PATH = "/app/settings/slas";

    private final SlaService slas;
    private final Pages pages;

    SlaSettingsController(SlaService slas, Pages pages) {
        this.slas = slas;
        this.pages = pages;
    }

    @GetMapping
    @Requires(Permission.AUDIT)
    View list() {
        return pages.show("settings/slas/list", Map.of("slas", slas.all()));
    }

    @GetMapping("/new")
    @Requires(Permission.ADMIN)
    View createForm() {
        return pages.show("settings/slas/edit", Map.of());
    }

    /** The service would replace an SLA for the same findings, which someone who adds one does not expect. */
    @PostMapping
    @Requires(Permission.ADMIN)
    @Audited("set-sla")
    View create(Form form) {
        PriorityLabel priority =
                requireNonNullElse(form.choice("priority", PriorityLabel.class), PriorityLabel.UNKNOWN);
        Severity severity = requireNonNullElse(form.choice("severity", Severity.class), Severity.UNKNOWN);
        if (slas.all().stream().anyMatch(sla -> sla.priority() == priority && sla.severity() == severity)) {
            throw MerlonException.conflict("there is already an SLA for this severity and priority; edit that one")
                    .with("name", "severity");
        }
        return save(priority, severity, form);
    }

    @GetMapping("/{slaId}")
    @Requires(Permission.ADMIN)
    View editForm(@PathVariable String slaId) {
        return pages.show("settings/slas/edit", Map.of("sla", get(slaId)));
    }

    @PostMapping("/{slaId}")
    @Requires(Permission.ADMIN)
    @Audited("set-sla")
    View change(@PathVariable String slaId, Form form) {
        Sla sla = get(slaId);
        form.requireUnchanged(sla);
        return save(sla.priority(), sla.severity(), form);
    }

    @PostMapping("/{slaId}/delete")
    @Requires(Permission.ADMIN)
    @Audited("delete-sla")
    View delete(@PathVariable String slaId) {
        slas.delete(slaId);
        return Pages.redirect(PATH, "The SLA has been deleted.");
    }

    private View save(PriorityLabel priority, Severity severity, Form form) {
        slas.set(new SlaService.SlaSettings(
                priority, severity, form.number("maxDaysToFix"), form.isChecked("allowExtensions")));
        return Pages.redirect(PATH, "The SLA has been saved. Open findings get their new due dates.");
    }

    private Sla get(String id) {
        return slas.all().stream()
                .filter(sla -> sla.id().toString().equals(id))
                .findFirst()
                .orElseThrow(() -> MerlonException.notFound("SLA", id));
    }
}
