@param dev.merlon.console.Link link
@param String label
@param String key
@param boolean hasKeys
@param String style = "button small"
<button type="button" class="${style}" hx-get="${link.url()}" hx-target="#drawer" aria-haspopup="dialog" data-key="${hasKeys ? key : null}">
  ${label} <kbd aria-hidden="true">${key.toUpperCase(java.util.Locale.ROOT)}</kbd>
</button>
