@import dev.merlon.applications.AppComponent
@import dev.merlon.applications.Application
@import dev.merlon.console.Option
@import dev.merlon.console.settings.ApplicationFields
@import dev.merlon.console.settings.RepositoryChoices
@import dev.merlon.console.settings.SettingsText
@import dev.merlon.console.settings.TeamChoices
@import dev.merlon.identity.Permission
@param dev.merlon.console.PageContext page
@param Application application
@param ApplicationFields details
@param TeamChoices teams
@param RepositoryChoices repositories
!{String url = "/app/settings/applications/" + application.id();}
!{boolean isDerived = application.derived().source() != Application.Source.MANUAL;}
@template.console.settings.part.frame(page = page, title = application.name(), parent = new Option("/app/settings/applications", "Applications"),
    summary = isDerived ? "Merlon derived this application. What you change here lasts through every rebuild." : null, content = @`
  @template.console.settings.part.section(title = "Components", actions = @`@template.console.settings.part.addButton(page = page, url = url + "/components/new", label = "Add a component", style = "small")`, content = @`
    @if(application.components().isEmpty())
      @template.console.component.empty(page = page, icon = "layers", title = "No components", content = @`Add the repositories, images and hosts that make it up.`)
    @else
      <table class="table">
        <thead><tr><th>Component</th><th>Kind</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
        <tbody>
          @for(AppComponent component : application.components())
            !{String place = component.repositoryId() == null ? "" : repositories.nameOf(component.repositoryId()) + (component.path().isEmpty() ? "" : ", folder " + component.path());}
            <tr>
              <td>${component.name()}@if(!place.equals(component.name()))<span class="detail">${place}</span>@endif</td>
              <td class="muted">${SettingsText.words(component.type())}</td>
              <td class="actions">
                @if(page.may(Permission.ADMIN))
                  @template.console.component.postButton(action = url + "/components/" + component.id() + "/delete", label = "Remove", style = "small danger",
                      describedAs = "Remove " + component.name(), confirm = "Remove this component? A rebuild does not bring it back.")
                @endif
              </td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
  `)
  @template.console.settings.part.section(title = "Details", isFlush = false, content = @`
    @template.console.settings.part.editor(page = page, action = url, edits = details, content = @`@template.console.settings.applications.fields(details = details, teams = teams)`)
  `)
  @if(isDerived && !application.edits().equals(Application.Edits.NONE))
    @template.console.settings.part.action(page = page, url = url + "/restore", label = "Undo all edits", explanation = "Its details and components go back to what Merlon derived.")
  @endif
  @template.console.settings.part.action(page = page, url = url + "/delete", label = "Delete application", explanation = "Its findings stay, and a rebuild does not bring it back.")
`)
