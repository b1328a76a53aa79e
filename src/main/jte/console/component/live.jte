@param dev.merlon.console.PageContext page
@param String id
@param boolean isRunning
@param gg.jte.Content content
<%-- A part of the page that loads itself again every two seconds, for as long as some work is running. --%>
<div id="${id}" class="stack loose" hx-get="${isRunning ? page.link().url() : null}" hx-trigger="${isRunning ? "every 2s" : null}"
     hx-select="#${id}" hx-swap="outerHTML" hx-sync="this:drop">${content}</div>
