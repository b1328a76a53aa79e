@import dev.merlon.actions.ActionType
@import dev.merlon.console.*
@import dev.merlon.console.findings.*
@import java.util.List
@param PageContext page
@param ActionForm action
@param String preset
@param long count
@param List<FindingRow> rows
@param Object version
@param List<dev.merlon.identity.User> people
!{String subject = rows.size() == 1 ? rows.get(0).summary().title() : Display.count(count, "finding");}
!{long resolved = rows.stream().filter(row -> !row.isOpen()).count();}
@template.console.component.drawer(title = ActionText.verb(action.type()) + (action.advisory().isEmpty() ? "" : " " + action.advisory()), content = @`
  @template.console.component.form(action = "/app/findings/actions", edits = version, target = "#toasts", swap = "beforeend", layout = "stack action-form", content = @`
    <input type="hidden" name="action" value="${action.type().toString()}">
    <input type="hidden" name="selection" value="${action.selection().query()}">
    <p class="muted truncate">${action.advisory().isEmpty() ? "" : "In "}<strong>${subject}</strong>${rows.size() == 1 ? " · " + rows.get(0).place() : ""}</p>
    @if(resolved > 0 && action.type() == ActionType.ALLOWLIST)
      <p class="alert warning">
        ${rows.size() == 1 ? "This finding is" : Display.number(resolved) + " of them " + (resolved == 1 ? "is" : "are")} no longer open.
        Your decision replaces any earlier one.
      </p>
    @endif
    @template.console.findings.actionFields(page = page, action = action, preset = preset, rows = rows, people = people)
    <div class="form-actions">
      <button class="button primary">${ActionText.verb(action.type())}</button>
      <p class="muted small-text" role="status" hx-post="/app/findings/actions/forecast" hx-sync="this:replace"
         hx-trigger="load, change from:closest form, htmx:responseError from:closest form target:form"></p>
    </div>
  `)
`)
