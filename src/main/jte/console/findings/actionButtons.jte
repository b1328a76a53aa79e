@import dev.merlon.domain.Kind
@import dev.merlon.identity.Permission
@param dev.merlon.console.PageContext page
@param dev.merlon.console.findings.FindingRow row
@param boolean hasKeys
<%-- Beside the list, the keys belong to the list, which knows the current row before this has loaded. --%>
@if(page.may(Permission.TRIAGE))
  @if(row.finding().state().isAllowlisted())
    @template.console.findings.actionButton(link = row.action("unallowlist"), label = "Reopen", key = "u", hasKeys = hasKeys)
  @elseif(row.isOpen())
    @if(row.finding().kind().has(Kind.Trait.LEAKED))
      @template.console.component.drawerButton(url = row.action("allowlist").with("preset", "UserFixed").url(), label = "Rotated", style = "small")
    @endif
    @template.console.findings.actionButton(link = row.action("allowlist").with("preset", "UserFalsePositive"), label = "False positive", key = "f", hasKeys = hasKeys)
    @template.console.findings.actionButton(link = row.action("allowlist").with("preset", "UserAssumeRisk"), key = "r", hasKeys = hasKeys,
        label = "Accept risk")
  @endif
  @template.console.findings.actionButton(link = row.action("assign"), label = "Assign", key = "a", hasKeys = hasKeys)
  <details class="menu" name="menu">
    <summary class="button small">More</summary>
    <div class="menu-items">
      @template.console.findings.actionButton(link = row.action("comment"), label = "Comment", key = "c", hasKeys = hasKeys, style = null)
      @template.console.findings.actionButton(link = row.action("override"), label = "Change severity", key = "s", hasKeys = hasKeys, style = null)
      @if(row.isOpen() && row.finding().dueAt() != null)
        @template.console.findings.actionButton(link = row.action("extend"), label = "Extend due date", key = "e", hasKeys = hasKeys, style = null)
      @endif
      @if(row.finding().followUp().ticket() == null)
        @template.console.findings.actionButton(link = row.action("ticket"), label = "Create ticket", key = "t", hasKeys = hasKeys, style = null)
      @endif
    </div>
  </details>
@endif
