@param dev.merlon.console.PageContext page
<section class="card card-header" aria-labelledby="sample-heading">
  <header class="start-intro">
    <h2 id="sample-heading">No report at hand?</h2>
    <p class="muted">Look around six months of a made-up shop. It sends nothing anywhere, and you can remove it at any time.</p>
  </header>
  @if(page.sample() == null)
    @template.console.component.postButton(action = "/app/start/sample", label = "Load sample data", style = "")
  @else
    <a class="button" href="/app/start/sample">See the sample data</a>
  @endif
</section>
