@import dev.merlon.console.Option
@param String name
@param String label
@param java.util.List<Option> options
@param Object value = null
@param String none = null
@param String hint = null
@param String id = null
<%-- none: the label of a first choice that has no value. --%>
!{String inputId = id == null ? name : id;}
<div class="field">
  <label for="${inputId}">${label}</label>
  <select id="${inputId}" name="${name}" aria-describedby="${hint == null ? null : inputId + "-hint"}">
    @if(none != null)<option value="">${none}</option>@endif
    @for(Option option : options)
      <option value="${option.value()}" selected="${value != null && option.value().equals(value.toString())}">${option.label()}</option>
    @endfor
  </select>
  @if(hint != null)<p id="${inputId}-hint" class="field-hint">${hint}</p>@endif
</div>
