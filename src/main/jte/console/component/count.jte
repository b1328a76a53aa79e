@param String text
@param String url
<%-- A count that links to its findings. Without a URL, it stays text. --%>
@if(url == null)${text}@else<a href="${url}">${text}</a>@endif
