@import dev.merlon.console.Display
@import dev.merlon.program.campaigns.CampaignRecord
@param CampaignRecord campaign = null
@template.console.component.field(name = "title", label = "Title", value = campaign == null ? null : campaign.title(), isRequired = true)
<div class="field-row">
  @template.console.component.field(name = "owner", label = "Owner (optional)", value = campaign == null ? null : campaign.owner())
  @template.console.component.field(name = "endDate", label = "Last day (optional)", type = "date", value = campaign == null ? null : Display.dateValue(campaign.endDate()))
</div>
@template.console.component.textArea(name = "description", label = "Description (optional)", rows = 2, value = campaign == null ? "" : campaign.description())
