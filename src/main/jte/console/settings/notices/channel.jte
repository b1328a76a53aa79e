@import dev.merlon.console.settings.ChannelView
@import dev.merlon.console.settings.NoticeText
@import dev.merlon.console.settings.TeamChoices
@import dev.merlon.notices.ChannelType
@param dev.merlon.console.PageContext page
@param ChannelView channel
@param TeamChoices teams
!{boolean isStored = channel.id() != null;}
@template.console.component.drawer(title = NoticeText.label(channel.type()) + " channel", content = @`
  @template.console.settings.part.editor(page = page, action = channel.url(), submit = isStored ? "Save" : "Add channel", edits = isStored ? channel : null, content = @`
    <input type="hidden" name="type" value="${channel.type().toString()}">
    @template.console.component.field(name = "name", label = "Name", value = channel.name(), isRequired = true)
    @if(channel.type() == ChannelType.EMAIL)
      @template.console.component.field(name = "address", label = "Email address", value = channel.address(), isRequired = true)
    @else
      @template.console.settings.part.secret(page = page, name = "url", label = "Webhook URL", isStored = isStored)
    @endif
    @template.console.settings.part.teamChoices(teams = teams, stored = channel.teamIds(), label = "Teams (optional)",
        hint = "The channel is then theirs, and is told only of what they own. With no team, it can be told of everything.")
  `)
  @if(isStored)@template.console.settings.part.action(page = page, url = channel.url() + "/delete", label = "Delete channel", explanation = "Its unsent notices are dropped.")@endif
`)
