@param dev.merlon.console.PageContext page
@param String action
@param String label
@param String submit = "Upload"
@param String hint = null
@param gg.jte.Content content = null
<%--
  A form with one file, which can be dropped on it. forms.js posts the file as the body, with the content's fields as the
  query, and shows the progress. The controller answers as for any form.
--%>
<form class="stack" method="post" action="${action}" data-upload>
  <div class="field">
    <label class="drop-zone">
      @template.console.component.icon(page = page, name = "upload")
      <strong>${label}</strong>
      <span class="muted" data-file-name>Drop it here, or choose a file</span>
      <input type="file" name="file" required>
    </label>
    @if(hint != null)<p class="field-hint">${hint}</p>@endif
  </div>
  @if(content != null)${content}@endif
  <div class="form-actions">
    <button class="button primary">${submit}</button>
    <progress aria-label="Upload" hidden></progress>
  </div>
</form>
