@import dev.merlon.console.Form
@import gg.jte.Content
@param String action
@param Content content
@param String submit = null
@param boolean isDangerous = false
@param Object edits = null
@param String layout = "stack"
@param String target = "this"
@param String swap = "outerHTML"
<%--
  A form that htmx posts. Its controller answers with a redirect, or with HTML that replaces the target. If it throws, the
  form stays as it is, and forms.js shows the error.
  submit: the button's label, unless the content has its own. edits: the stored value, for Form.requireUnchanged.
--%>
<form class="${layout}" method="post" action="${action}" hx-post="${action}" hx-target="${target}" hx-swap="${swap}" hx-sync="this:drop">
  @if(edits != null)<input type="hidden" name="_version" value="${Form.versionOf(edits)}">@endif
  ${content}
  @if(submit != null)
    <div class="form-actions"><button class="button ${isDangerous ? "danger" : "primary"}">${submit}</button></div>
  @endif
</form>
