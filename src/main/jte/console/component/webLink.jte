@param String url
@param String label = null
<%-- A link to another site. Unless the URL is http or https, it stays text. --%>
@if(dev.merlon.console.Display.isWebUrl(url))<a href="${url}" target="_blank" rel="noopener noreferrer nofollow">${label == null ? url : label}</a>@else${label == null ? url : label}@endif
