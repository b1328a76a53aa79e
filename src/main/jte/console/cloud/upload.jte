@import dev.merlon.console.PageContext
@import dev.merlon.console.cloud.CloudWords
@param PageContext page
!{String accountId = page.link().value("accountId");}
@template.console.component.drawer(title = accountId.isEmpty() ? "Add an account" : "Upload an inventory", content = @`
  <p class="muted">Upload an exported list of the account's resources, and Merlon audits it at once.</p>
  @template.console.component.upload(page = page, action = "/app/cloud/inventory", label = "Inventory file", submit = "Upload and audit", content = @`
    <div class="field-row">
      @template.console.component.select(name = "provider", label = "Provider", options = CloudWords.providers(), value = page.link().value("provider"))
      @template.console.component.field(name = "accountId", label = "Account id", value = accountId, isRequired = true,
          hint = "Or the subscription, the project, or a name for the cluster.")
    </div>
    @template.console.component.field(name = "accountName", label = "Name (optional)")
    @template.console.component.checkbox(name = "partial", label = "It has only some of the resources", hint = "Resources that it lacks are then kept.")
  `)
  <details>
    <summary>Which file?</summary>
    <dl class="facts">
      <dt>AWS</dt><dd>An AWS Config snapshot, or the output of an advanced query</dd>
      <dt>Azure</dt><dd>The output of an Azure Resource Graph query</dd>
      <dt>Google Cloud</dt><dd>A Cloud Asset Inventory export</dd>
      <dt>Kubernetes</dt><dd>The output of <code>kubectl get -o yaml</code></dd>
    </dl>
  </details>
`)
