@import dev.merlon.console.VisitorForm
@param VisitorForm form
@param String name
@param String label
@param String type = "text"
@param String autocomplete = "off"
@param String hint = null
@param boolean isFirst = false
<%-- A required input. It keeps what was typed, except for a password, and takes the focus if it was rejected. --%>
!{String error = form.errorOf(name);}
!{boolean isPassword = type.equals("password");}
<div class="field">
  <label for="${name}">${label}</label>
  <div class="field-control">
    <input id="${name}" name="${name}" type="${type}" autocomplete="${autocomplete}" required
           value="${isPassword ? null : form.value(name)}"
           autofocus="${error != null || (isFirst && !form.hasFieldError())}"
           aria-invalid="${error == null ? null : "true"}"
           aria-describedby="${error == null && hint == null ? null : name + "-help"}">
    @if(isPassword)
      <button type="button" class="reveal" data-reveal="${name}" aria-controls="${name}" hidden>Show</button>
    @endif
  </div>
  @if(error != null)
    <p id="${name}-help" class="field-error">${error}</p>
  @elseif(hint != null)
    <p id="${name}-help" class="field-hint">${hint}</p>
  @endif
</div>
