@param String url
@param String label
@param String explanation
<%-- The first step of a drawer whose form depends on a type. --%>
<button type="button" class="type-choice" hx-get="${url}" hx-target="#drawer"><strong>${label}</strong> <span class="muted">${explanation}</span></button>
