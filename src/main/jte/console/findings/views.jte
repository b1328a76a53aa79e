@import dev.merlon.findings.views.SavedView
@param String query
@param java.util.List<SavedView> views
@template.console.component.drawer(title = "Save this view", content = @`
  @template.console.component.form(action = "/app/findings/views", submit = "Save", content = @`
    <input type="hidden" name="query" value="${query}">
    @template.console.component.field(name = "name", label = "Name", isRequired = true,
        hint = "Keeps the filter, the order and the grouping. Only you see it. To share a view, send its address.")
  `)
  @if(!views.isEmpty())
    <table class="table">
      <thead><tr><th>Your views</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
      <tbody>
        @for(SavedView view : views)
          <tr>
            <td>${view.name()}</td>
            <td class="actions">
              @template.console.component.postButton(action = "/app/findings/views/" + view.id() + "/delete", label = "Delete",
                  describedAs = "Delete " + view.name(), style = "small danger")
            </td>
          </tr>
        @endfor
      </tbody>
    </table>
  @endif
`)
