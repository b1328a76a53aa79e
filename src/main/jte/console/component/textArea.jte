@param String name
@param String label
@param String value = ""
@param String hint = null
@param String placeholder = null
@param int rows = 3
@param boolean isRequired = false
@param boolean isCode = false
@param String id = null
!{String inputId = id == null ? name : id;}
<div class="field">
  <label for="${inputId}">${label}</label>
  <textarea id="${inputId}" name="${name}" rows="${rows}" class="${isCode ? "code" : null}" placeholder="${placeholder}" required="${isRequired}"
            spellcheck="${isCode ? "false" : null}" aria-describedby="${hint == null ? null : inputId + "-hint"}">${value}</textarea>
  @if(hint != null)<p id="${inputId}-hint" class="field-hint">${hint}</p>@endif
</div>
