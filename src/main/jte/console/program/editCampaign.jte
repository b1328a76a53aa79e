@import dev.merlon.console.program.CampaignView
@param CampaignView view
@template.console.component.drawer(title = "Edit the campaign", content = @`
  @template.console.component.form(action = view.url(), submit = "Save", edits = view.campaign().updatedAt(), content = @`
    @template.console.program.campaignFields(campaign = view.campaign())
    @template.console.component.checkbox(name = "isPaused", label = "Paused", isChecked = !view.campaign().isActive(), hint = "No new findings join a paused campaign.")
  `)
  <div>
    @template.console.component.postButton(action = view.url() + "/delete", label = "Delete campaign", style = "small danger",
        confirm = "Delete this campaign? Its findings stay as they are.")
  </div>
`)
