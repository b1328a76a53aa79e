@param dev.merlon.console.PageContext page
@param String title
@param dev.merlon.console.findings.MinePageController.MySection section
@param String ifEmpty
<section class="card flush">
  <header class="card-header">
    <h2>${title}</h2>
    @if(section.total() > 0)<a href="${section.link().url()}">Open ${section.total() == 1 ? "in the list" : "all " + dev.merlon.console.Display.number(section.total())}</a>@endif
  </header>
  @if(section.rows().isEmpty())
    <p class="muted list-note">${ifEmpty}</p>
  @else
    <ul class="finding-rows">@for(var row : section.rows())@template.console.findings.row(page = page, row = row)@endfor</ul>
  @endif
</section>
