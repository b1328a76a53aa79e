@import dev.merlon.catalog.owners.Team
@import dev.merlon.console.Display
@import dev.merlon.console.Link
@import dev.merlon.console.settings.IntegrationView
@import dev.merlon.console.settings.SettingsText
@import dev.merlon.identity.Permission
@import dev.merlon.tickets.TicketRecord
@import dev.merlon.tickets.TicketStatus
@import java.util.List
@param dev.merlon.console.PageContext page
@param List<IntegrationView> integrations
@param List<Team> teams
@param long tokensUsed
@param List<TicketRecord> stuckTickets
!{IntegrationView tracker = integrations.stream().filter(IntegrationView::isTracker).findFirst().orElse(null);}
@template.console.settings.part.frame(page = page, title = "Integrations",
    summary = "Where tickets go, where pull requests are checked, and which language model helps.", content = @`
  <div class="card flush">
    <table class="table">
      <thead><tr><th>Service</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
      <tbody>
        @for(IntegrationView each : integrations)
          !{String name = SettingsText.label(each.provider());}
          <tr>
            <td>
              <strong>${name}</strong>
              @if(each.isConnected())<span class="badge success">Connected</span>@endif
              @if(each.isTracker())<span class="badge accent">Gets the tickets</span>@endif
              <span class="detail">${each.isConnected() ? each.baseUrl() : each.purpose()}</span>
              @if(each.options().model() != null)
                <span class="detail">
                  ${each.options().model()} has used ${Display.count(tokensUsed, "token")} this month@if(each.options().monthlyTokenBudget() != null), of ${Display.number(each.options().monthlyTokenBudget())}@endif
                </span>
              @endif
            </td>
            <td class="actions">
              @if(each.isConnected())
                @template.console.settings.part.testButton(page = page, url = each.url() + "/test", name = name)
                @template.console.settings.part.editButton(page = page, url = each.url(), name = name, hasMoreToRead = true)
              @elseif(page.may(Permission.ADMIN))
                @template.console.component.drawerButton(url = each.url(), label = "Connect", style = "small", describedAs = "Connect " + name)
              @endif
            </td>
          </tr>
        @endfor
      </tbody>
    </table>
  </div>
  @if(tracker != null)@template.console.settings.integrations.routing(tracker = tracker, teams = teams)@endif
  @if(!stuckTickets.isEmpty())
    @template.console.settings.part.section(title = "Tickets that did not arrive", summary = "The latest that are still waiting, or that the tracker rejected.", content = @`
      <table class="table">
        <thead><tr><th>Finding</th><th>State</th></tr></thead>
        <tbody>
          @for(TicketRecord ticket : stuckTickets)
            <tr>
              <td><a href="${Link.FINDINGS.slash(ticket.findingId()).url()}">${ticket.title()}</a><span class="detail">${ticket.error()}</span></td>
              <td><span class="badge ${ticket.state() == TicketStatus.FAILED ? "danger" : "warning"}">${Display.label(ticket.state())}</span></td>
            </tr>
          @endfor
        </tbody>
      </table>
    `)
  @endif
`)
