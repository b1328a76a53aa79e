@import dev.merlon.console.Display
@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.console.repositories.ReceiptView
@import dev.merlon.console.repositories.RepositoryLinks
@import dev.merlon.imports.history.ImportReceipt
@param PageContext page
@param ReceiptView view
!{ImportReceipt receipt = view.receipt();}
!{ImportReceipt.Request request = receipt.request();}
!{ImportReceipt.Counts counts = receipt.counts();}
@template.console.layout.shell(page = page, title = "Import of " + view.name(), width = "narrow",
    parent = receipt.repositoryId() == null ? new Option(RepositoryLinks.IMPORTS, "Imports")
        : new Option(RepositoryLinks.of(receipt.repositoryId()) + "/imports", request.repository()),
    summary = @`${Display.time(request.createdAt())}`, actions = @`
  @if(view.pullRequestUrl() != null)<a class="button" href="${view.pullRequestUrl()}">Pull request</a>@endif
  @if(receipt.vex() == null)<a class="button primary" href="${view.findingsUrl()}">Findings still open</a>@endif
`, content = @`
  @if(!receipt.warnings().isEmpty())
    <section class="stack tight" aria-label="Warnings">
      @for(String warning : receipt.warnings())<p class="alert warning">${warning}</p>@endfor
    </section>
  @endif
  @if(receipt.gate() != null)
    @template.console.repositories.receiptGate(gate = receipt.gate())
  @endif
  @if(receipt.vex() != null)
    @template.console.repositories.receiptVex(vex = receipt.vex())
  @endif
  <section class="card stack" aria-labelledby="receipt">
    <h2 id="receipt">Receipt</h2>
    <dl class="facts">
      <dt>What it changed</dt>
      <dd>${view.changes()}@if(counts.unchanged() > 0)<span class="muted">${Display.number(counts.unchanged())} unchanged</span>@endif</dd>
      @if(receipt.vex() == null)
        <dt>In the file</dt>
        <dd>
          ${Display.count(counts.results(), "result")}
          @if(counts.skipped() > 0)<span class="danger-text">${Display.number(counts.skipped())} could not be used</span>@endif
        </dd>
      @endif
      @if(counts.packages() != null && counts.packages() > 0)
        <dt>Packages</dt>
        <dd>
          ${Display.number(counts.packages())}
          @if(counts.unchecked() != null && counts.unchecked() > 0)
            <span class="muted">${Display.number(counts.unchecked())} not checked against advisories</span>
          @endif
        </dd>
      @endif
      <dt>Format</dt>
      <dd>${receipt.format()}@if(request.partial())<span class="badge">Partial scan, which closes nothing</span>@endif</dd>
      @template.console.component.fact(label = "Branch", text = request.branch())
      @template.console.component.fact(label = "Commit", text = request.commit())
      @template.console.component.fact(label = "Folder", text = request.path())
      @template.console.component.fact(label = "Category", text = request.category())
      @template.console.component.fact(label = "Scanned", text = Display.time(request.scannedAt()))
    </dl>
  </section>
`)
