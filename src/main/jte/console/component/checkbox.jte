@param String name
@param String label
@param boolean isChecked = false
@param String hint = null
<div class="field">
  <label class="choice"><input type="checkbox" name="${name}" value="true" checked="${isChecked}">${label}</label>
  @if(hint != null)<p class="field-hint choice-hint">${hint}</p>@endif
</div>
