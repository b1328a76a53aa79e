@import dev.merlon.identity.Permission
@import gg.jte.Content
@param dev.merlon.console.PageContext page
@param String action
@param Content content
@param String submit = "Save"
@param Object edits = null
<%-- A form for an admin. An auditor gets its fields, disabled. --%>
@if(page.may(Permission.ADMIN))
  @template.console.component.form(action = action, submit = submit, edits = edits, content = content)
@else
  <fieldset class="stack read-only" disabled>${content}</fieldset>
@endif
