@param gg.jte.Content content
<div class="toast" role="status">
  <div class="toast-text">${content}</div>
  <button type="button" class="icon-button" data-dismiss aria-label="Dismiss">×</button>
</div>
