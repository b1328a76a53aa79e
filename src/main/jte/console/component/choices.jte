@import dev.merlon.console.Option
@param String name
@param String label
@param java.util.List<Option> options
@param java.util.Collection<?> values = java.util.List.of()
@param String type = "checkbox"
@param String hint = null
<%-- A group of boxes, or of radio buttons with the type "radio". --%>
<fieldset class="field">
  <legend>${label}</legend>
  <div class="choices">
    @for(Option option : options)
      <label class="choice">
        <input type="${type}" name="${name}" value="${option.value()}"
               checked="${values.stream().anyMatch(value -> option.value().equals(value.toString()))}">${option.label()}
      </label>
    @endfor
  </div>
  @if(hint != null)<p class="field-hint">${hint}</p>@endif
</fieldset>
