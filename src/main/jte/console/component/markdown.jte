@param String text
<div class="markdown">$unsafe{dev.merlon.console.MarkdownSanitizer.toHtml(text)}</div>
