@import dev.merlon.console.Display
@import java.util.Objects
@param dev.merlon.console.findings.FindingPanel panel
@param int maxRows
!{var listed = panel.occurrences().listed();}
@if(panel.occurrences().total() > 1 || listed.stream().anyMatch(each -> each.author() != null || each.foundIn() != null))
  <section>
    <h2>Where it occurs <span class="badge">${Display.number(panel.occurrences().total())}</span></h2>
    <ul class="plain-list small-text">
      @for(var occurrence : listed.subList(0, Math.min(maxRows, listed.size())))
        <li>
          <code>@template.console.component.webLink(url = occurrence.sourceUrl(), label = occurrence.path() + (occurrence.line() == null ? "" : ":" + occurrence.line()))</code>
          <span class="muted">
            ${Objects.toString(occurrence.packageName(), "")} ${Objects.toString(occurrence.foundIn(), "")}
            ${occurrence.commit() == null ? "" : org.apache.commons.lang3.StringUtils.left(occurrence.commit(), 7)}
            ${occurrence.author() == null ? "" : "by " + occurrence.author()}
          </span>
        </li>
      @endfor
    </ul>
    @if(listed.size() > maxRows)<p><a href="${panel.row().link().with("rows", "all").url()}">Show ${Display.number(listed.size())}</a></p>@endif
  </section>
@endif
