@import dev.merlon.console.Display
@param dev.merlon.console.findings.FindingList list
<%-- findings.js shows this while rows are selected. Without a selection, its keys act on the current row. --%>
<div id="selection" class="selection" hidden>
  <strong id="selected-count" role="status"></strong>
  <button type="button" id="select-all" class="link-button">Select all ${Display.number(list.rowCount())}</button>
  <div class="selection-actions">
    <button type="button" class="button small" data-action="action=allowlist&preset=UserFalsePositive" data-action-key="f">False positive</button>
    <button type="button" class="button small" data-action="action=allowlist&preset=UserAssumeRisk" data-action-key="r">Accept risk</button>
    <button type="button" class="button small" data-action="action=assign" data-action-key="a">Assign</button>
    <details class="menu" name="menu">
      <summary class="button small">More</summary>
      <div class="menu-items">
        <button type="button" data-action="action=comment" data-action-key="c">Comment <kbd>C</kbd></button>
        <button type="button" data-action="action=override" data-action-key="s">Change severity <kbd>S</kbd></button>
        <button type="button" data-action="action=extend" data-action-key="e">Extend due date <kbd>E</kbd></button>
        <button type="button" data-action="action=ticket" data-action-key="t">Create ticket <kbd>T</kbd></button>
        <button type="button" data-action="action=unallowlist" data-action-key="u">Reopen <kbd>U</kbd></button>
      </div>
    </details>
  </div>
</div>
