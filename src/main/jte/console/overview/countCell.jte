@param dev.merlon.console.LinkedCount value
@param boolean isWideOnly = false
@param boolean isWarning = false
<td class="number${isWideOnly ? " wide-only" : ""}"><a class="${isWarning && value.count() > 0 ? "danger-text" : null}" href="${value.url()}">${value.text()}</a></td>
