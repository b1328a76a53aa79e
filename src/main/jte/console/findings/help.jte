<dialog id="help" class="drawer" aria-labelledby="help-title">
  <header class="drawer-header">
    <h2 id="help-title">Keys and filters</h2>
    <button type="button" class="icon-button" data-close aria-label="Close">×</button>
  </header>
  <div class="drawer-body stack">
    <dl class="facts help">
      <dt><kbd>J</kbd> <kbd>K</kbd></dt><dd>Next and previous finding</dd>
      <dt><kbd>Enter</kbd> <kbd>O</kbd></dt><dd>Show it beside the list, or on its own page</dd>
      <dt><kbd>X</kbd></dt><dd>Select it</dd>
      <dt><kbd>Shift</kbd> <kbd>X</kbd></dt><dd>Select all that match</dd>
      <dt><kbd>F</kbd> <kbd>R</kbd> <kbd>U</kbd></dt><dd>False positive, accept risk, reopen</dd>
      <dt><kbd>A</kbd> <kbd>C</kbd> <kbd>T</kbd></dt><dd>Assign, comment, create a ticket</dd>
      <dt><kbd>S</kbd> <kbd>E</kbd></dt><dd>Change the severity, extend the due date</dd>
      <dt><kbd>Z</kbd></dt><dd>Undo</dd>
      <dt><kbd>/</kbd></dt><dd>Filter</dd>
      <dt><kbd>Esc</kbd></dt><dd>Clear the selection, or close the finding</dd>
    </dl>
    <h3>Filters</h3>
    <p class="muted">Plain words search titles, rules, paths and packages. Every filter of the API works too. Put a value with spaces in quotes.</p>
    <dl class="facts help">
      <dt>State</dt><dd><code>is:open</code> <code>is:allowlisted</code> <code>is:fixed</code> <code>is:overdue</code> <code>is:exploited</code> <code>has:fix</code> <code>has:ticket</code></dd>
      <dt>What</dt><dd><code>severity:critical,high</code> <code>priority:urgent</code> <code>kind:code</code> <code>tool:trivy</code> <code>rule:B608</code> <code>cwe:79</code> <code>cve:CVE-2021-44228</code> <code>package:lodash</code></dd>
      <dt>Where</dt><dd><code>repo:acme/shop</code> <code>path:tests/**</code> <code>branch:release</code> <code>pr:42</code> <code>image:shop</code> <code>host:shop.example</code></dd>
      <dt>Who</dt><dd><code>team:payments</code> <code>assignee:me</code></dd>
      <dt>First seen</dt><dd><code>since:2026-01-01</code> <code>until:2026-03-31</code></dd>
    </dl>
  </div>
</dialog>
