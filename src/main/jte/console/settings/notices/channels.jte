@import dev.merlon.console.settings.ChannelView
@import dev.merlon.console.settings.NoticeText
@import dev.merlon.console.settings.TeamChoices
@import dev.merlon.notices.ChannelStatus
@import java.util.List
@import java.util.Map
@import java.util.UUID
@param dev.merlon.console.PageContext page
@param List<ChannelView> channels
@param Map<UUID, ChannelStatus> statuses
@param TeamChoices teams
@template.console.settings.part.section(title = "Channels", summary = "The places that can receive notices.",
    actions = @`@template.console.settings.part.addButton(page = page, url = "/app/settings/notices/channels/new", label = "Add a channel", style = "small")`, content = @`
  @if(channels.isEmpty())
    @template.console.component.empty(page = page, icon = "link", title = "No channels yet", content = @`Add a Slack or Teams channel, or a mailing list.`)
  @else
    <table class="table">
      <thead><tr><th>Channel</th><th>Delivery</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
      <tbody>
        @for(ChannelView channel : channels)
          !{ChannelStatus status = statuses.get(channel.id());}
          <tr>
            <td>
              <strong>${channel.name()}</strong>
              <span class="detail">${NoticeText.label(channel.type())} · ${channel.host() == null ? channel.address() : channel.host()}</span>
              @if(!channel.teamIds().isEmpty())<span class="detail">Only for ${teams.namesOf(channel.teamIds())}</span>@endif
            </td>
            <td>
              @template.console.settings.part.delivery(page = page, failures = status.failures(), lastDeliveredAt = status.lastDeliveredAt(), lastError = status.lastError(),
                  waiting = status.waiting(), dropped = status.dropped())
            </td>
            <td class="actions">
              @template.console.settings.part.testButton(page = page, url = channel.url() + "/test", name = channel.name())
              @template.console.settings.part.editButton(page = page, url = channel.url(), name = channel.name())
            </td>
          </tr>
        @endfor
      </tbody>
    </table>
  @endif
`)
