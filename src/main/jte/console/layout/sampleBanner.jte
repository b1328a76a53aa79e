@param dev.merlon.console.PageContext page
@param dev.merlon.sample.SampleStatus sample
<aside class="sample-banner" aria-label="Sample data">
  <p>
    <strong>Sample data${sample.isLoading() ? " is loading" : sample.hasFailed() ? " is incomplete" : ""}.</strong>
    <span class="wide-only">The repositories in sample/ and their findings are made up.</span>
  </p>
  @if(page.may(dev.merlon.identity.Permission.ADMIN))
    @template.console.component.postButton(action = "/app/start/sample/remove", label = "Remove", style = "small quiet no-print",
        describedAs = "Remove sample data", confirm = "Remove the sample data, with every decision and comment on it? Your own data stays.")
  @endif
</aside>
