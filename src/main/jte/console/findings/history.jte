@import dev.merlon.console.findings.*
@import dev.merlon.findings.history.HistoryType
@param dev.merlon.console.PageContext page
@param FindingPanel panel
@param boolean isOwnPage
<section>
  <h2>History</h2>
  <ol id="history" class="history">
    @for(var entry : panel.history().items())
      <li>
        <p>
          @if(HistoryText.hasActor(entry))<strong>${entry.actor().name().isEmpty() ? "Someone" : entry.actor().name()}</strong>@endif
          ${HistoryText.of(entry)}${entry.approvedBy() == null ? "" : ", approved by " + entry.approvedBy().name()}
          <span class="muted">· @template.console.component.time(page = page, time = entry.time())</span>
        </p>
        @if(entry.text() != null && entry.type() == HistoryType.COMMENT)
          <div class="comment">@template.console.component.markdown(text = entry.text())</div>
        @elseif(entry.text() != null)
          <p class="muted plain-text">${entry.text()}</p>
        @endif
      </li>
    @endfor
  </ol>
  @if(isOwnPage)
    @template.console.component.more(page = page, nextToken = panel.history().nextToken(), list = "history")
  @elseif(!panel.history().nextToken().isEmpty())
    <p><a href="${panel.row().link().url()}#history">Show the rest</a></p>
  @endif
  @if(page.may(dev.merlon.identity.Permission.TRIAGE))
    <p>@template.console.component.drawerButton(url = panel.row().action("comment").url(), label = "Add a comment", style = "small")</p>
  @endif
</section>
