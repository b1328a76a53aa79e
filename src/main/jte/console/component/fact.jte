@param String label
@param String text
<%-- One entry of a list of the class "facts". It is left out if it has no text. --%>
@if(text != null && !text.isBlank())<dt>${label}</dt><dd>${text}</dd>@endif
