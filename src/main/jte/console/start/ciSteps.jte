@param dev.merlon.console.start.CiRecipes recipes
<div id="ci-steps" class="stack">
  @if(recipes.token() == null)
    @template.console.component.form(action = "/app/start/token", target = "#ci-steps", layout = "row wrap", content = @`
      <button class="button">Create a token</button>
      <span class="muted small-text">It can upload reports for any repository, and cannot list findings.</span>
    `)
  @else
    <div class="stack tight shown-once" role="status" tabindex="-1" autofocus>
      <p><strong>Your CI token.</strong> Store it as the secret <code>MERLON_TOKEN</code> now, since it is not shown again.</p>
      @template.console.component.copyable(text = recipes.token())
    </div>
    @if(recipes.isLocal())
      <p class="alert warning">Only this machine can reach ${recipes.serverUrl()}. For a job elsewhere, set <code>MERLON_URL</code> to an https address that it can reach.</p>
    @endif
  @endif
  <div class="start-recipes">
    <details name="recipe" open="${recipes.token() != null}">
      <summary>GitHub Actions</summary>
      <p class="muted">Save this as <code>.github/workflows/merlon.yml</code>. It runs Semgrep, and any other scanner can take its place.</p>
      @template.console.component.copyable(text = recipes.gitHub())
    </details>
    <details name="recipe">
      <summary>GitLab CI</summary>
      <p class="muted">Add this to <code>.gitlab-ci.yml</code>, and make <code>MERLON_TOKEN</code> a masked, protected variable.</p>
      @template.console.component.copyable(text = recipes.gitLab())
    </details>
    <details name="recipe">
      <summary>Any shell</summary>
      <p class="muted">Run this in a git checkout, after your scanner has written <code>report.json</code>. It needs Java 17.</p>
      @template.console.component.copyable(text = recipes.shell())
    </details>
  </div>
</div>
