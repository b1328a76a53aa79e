@param String text
<%-- A command, a snippet or a token, with a button that copies it. --%>
<div class="copyable">
  <pre>${text}</pre>
  <button type="button" class="button small" data-copy>Copy</button>
</div>
