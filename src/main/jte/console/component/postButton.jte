@param String action
@param String label
@param String style = "small"
@param String confirm = null
@param String describedAs = null
<%-- A button that posts no fields. confirm: a question to ask first. describedAs: its name for a screen reader, in a table. --%>
<form class="post-button" method="post" action="${action}" hx-post="${action}" hx-swap="outerHTML" hx-sync="this:drop" hx-confirm="${confirm}">
  <button class="button ${style}" aria-label="${describedAs}">${label}</button>
</form>
