@param String label
@param String value
@param String doneUrl
<%-- Replaces the form that made a token, a link or a key. --%>
<div class="stack tight shown-once" role="status" tabindex="-1" autofocus>
  <p><strong>${label}.</strong> Copy it now, since it is not shown again.</p>
  @template.console.component.copyable(text = value)
  <p><a class="button" href="${doneUrl}">Done</a></p>
</div>
