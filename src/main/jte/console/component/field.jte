@param String name
@param String label
@param Object value = null
@param String type = "text"
@param String hint = null
@param String placeholder = null
@param boolean isRequired = false
@param String autocomplete = "off"
@param String id = null
<%-- An input with its label. Give it an id if the page has another field of this name. --%>
!{String inputId = id == null ? name : id;}
<div class="field">
  <label for="${inputId}">${label}</label>
  <input id="${inputId}" name="${name}" type="${type}" value="${value == null ? null : value.toString()}" placeholder="${placeholder}"
         required="${isRequired}" autocomplete="${autocomplete}" aria-describedby="${hint == null ? null : inputId + "-hint"}">
  @if(hint != null)<p id="${inputId}-hint" class="field-hint">${hint}</p>@endif
</div>
