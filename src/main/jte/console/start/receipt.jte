@import dev.merlon.console.Display
@import dev.merlon.console.Option
@param dev.merlon.console.PageContext page
@param dev.merlon.imports.history.ImportReceipt receipt
!{var counts = receipt.counts(); int packages = counts.packages() == null ? 0 : counts.packages();}
!{boolean isUnchecked = packages > 0 && counts.unchecked() != null && counts.unchecked() == packages;}
@template.console.layout.shell(page = page, title = "Your report was imported", width = "narrow", parent = new Option("/app/start", "Add findings"),
    summary = @`${String.join(", ", receipt.tools())}${receipt.request().repository() == null ? "" : " · " + receipt.request().repository()}`, content = @`
  <section class="card stack" aria-labelledby="outcome">
    @if(receipt.vex() != null)
      <h2 id="outcome">It is a VEX document</h2>
      <p>It adds no findings. Its statements decide on the advisories that your scanners report, now and later.</p>
    @elseif(isUnchecked)
      <h2 id="outcome">It lists ${Display.count(packages, "package")}, and none has been checked yet</h2>
      <p>An SBOM says what you run, but not what is vulnerable. Once Merlon has advisory data for these packages, it checks them and opens findings by itself.</p>
    @elseif(counts.results() > 0)
      <h2 id="outcome">It leaves nothing open</h2>
      <p>It has ${Display.count(counts.results(), "result")}, but each is suppressed, allowlisted or left out.</p>
    @else
      <h2 id="outcome">It has no findings</h2>
      <p>
        ${packages > 0 ? "It lists " + Display.count(packages, "package") + ", and none that was checked has a known vulnerability." : "The scanner reported nothing."}
        @if(!receipt.warnings().isEmpty())Read the notes below before you count this as a clean scan.@endif
      </p>
    @endif
    @if(counts.fixed() > 0)<p class="alert success">It shows that ${Display.count(counts.fixed(), "finding")} of the last scan ${counts.fixed() == 1 ? "is" : "are"} gone.</p>@endif
    @for(String warning : receipt.warnings())<p class="alert warning">${warning}</p>@endfor
    <div class="row wrap">
      @if(isUnchecked)<a class="button primary" href="/app/settings/advisories">Turn on advisory data</a>@endif
      @if(packages > 0)<a class="button" href="/app/packages">See the packages</a>@endif
      <a class="button" href="/app/start">Add another report</a>
      <a class="button quiet" href="/app/imports/${receipt.id().toString()}">Details of the import</a>
    </div>
  </section>
`)
