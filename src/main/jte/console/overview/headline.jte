@param dev.merlon.console.overview.OverviewView view
!{var total = view.total(); var start = view.openAtStart(); var end = view.openAtEnd();}
<div class="stats">
  @template.console.component.stat(label = view.openLabel(), value = end.text(), url = end.url(), note = @`
    @if(end.count() > start.count())<span class="${start.count() > 0 ? "danger-text" : null}">▲ Up</span> from
    @elseif(end.count() < start.count())<span class="success-text">▼ Down</span> from
    @else Unchanged from
    @endif
    <a href="${start.url()}">${start.text()}</a>
  `)
  @template.console.component.stat(label = "New", value = total.firstSeen().text(), url = total.firstSeen().url(), note = @`First seen in this period`)
  @template.console.component.stat(label = "Fixed", value = total.fixed().text(), url = total.fixed().url(), note = @`Confirmed by a scan`)
  @if(total.figures().hasDueDates() || total.figures().percentInTime() != null)
    @template.console.component.stat(label = "Fixed within SLA", value = total.shareInTime(), note = @`
      @if(total.figures().percentInTime() == null)No fix had a due date@else<a href="${total.fixedLate().url()}">${total.fixedLate().text()} fixed late</a>@endif
    `)
    @template.console.component.stat(label = "Overdue now", value = total.overdue().text(), url = total.overdue().url(), note = @`Open past the due date`)
  @endif
</div>
