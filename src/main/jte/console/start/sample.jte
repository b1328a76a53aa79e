@param dev.merlon.console.PageContext page
@param dev.merlon.sample.SampleStatus status
@template.console.layout.shell(page = page, title = "Sample data", width = "narrow", content = @`
  @template.console.component.live(page = page, id = "progress", isRunning = status.isLoading(), content = @`
    <section class="card stack" aria-label="Progress">
      @if(status.hasFailed())
        <p class="alert danger" role="alert">The sample data could not be loaded in full. Remove it, and load it again. The server's log has the cause.</p>
      @else
        <p><span class="spinner"></span> Importing six months of scans and decisions…</p>
        <progress aria-label="Sample data" max="${status.steps()}" value="${status.stepsDone()}"></progress>
        <p class="muted small-text">Step ${status.stepsDone()} of ${status.steps()}. The overview opens when it is done.</p>
      @endif
    </section>
  `)
`)
