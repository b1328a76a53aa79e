@import dev.merlon.console.PageContext
@param PageContext page
@param String title
@template.console.component.empty(page = page, icon = "cloud", title = title, content = @`
  @if(page.isLimited())
    <p>An account's audit counts the findings of all teams, so developers see only the findings that their own teams own.</p>
    <a class="button" href="/app/findings?kind=cloud">Your teams' cloud findings</a>
  @else
    <p>An admin uploads an exported list of an account's resources, or imports an audit from Prowler, Kubescape or Security Hub. Merlon never needs cloud credentials.</p>
  @endif
`)
