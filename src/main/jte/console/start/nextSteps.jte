@param dev.merlon.console.PageContext page
<section class="stack tight" aria-labelledby="next">
  <h2 id="next">Next steps</h2>
  <div class="start-next">
    <a class="card" href="/app/settings/users">
      <strong>@template.console.component.icon(page = page, name = "person") Invite people</strong>
      <span class="muted">Give security engineers, developers and auditors their own sign-in.</span>
    </a>
    <a class="card" href="/app/settings/advisories">
      <strong>@template.console.component.icon(page = page, name = "alert") Turn on advisory data</strong>
      <span class="muted">Find vulnerable packages in SBOMs, and see what is being exploited.</span>
    </a>
    <a class="card" href="/app/settings/slas">
      <strong>@template.console.component.icon(page = page, name = "clock") Set SLAs</strong>
      <span class="muted">Give findings due dates, so that the overview shows who is behind.</span>
    </a>
  </div>
</section>
