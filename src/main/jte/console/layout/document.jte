@import dev.merlon.console.PageContext
@import gg.jte.Content
@import java.util.List
@param PageContext page
@param String title
@param Content content
@param List<String> assets = java.util.List.of()
<!doctype html>
<html lang="en" data-theme="${page.theme()}">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="color-scheme" content="light dark">
  <title>${title} · Merlon</title>
  <link rel="icon" type="image/svg+xml" href="${page.asset("logo.svg")}">
  <link rel="stylesheet" href="${page.asset("tokens.css")}">
  <link rel="stylesheet" href="${page.asset("layout.css")}">
  <link rel="stylesheet" href="${page.asset("components.css")}">
  @if(page.user() != null)
    <meta name="csrf-token" content="${page.csrfToken()}">
    <%-- Nothing is evaluated or styled inline, and no page is kept in the browser's storage. --%>
    <meta name="htmx-config" content='{"allowEval": false, "allowScriptTags": false, "includeIndicatorStyles": false,
        "historyEnabled": false, "disableInheritance": true, "attributesToSettle": [], "defaultSettleDelay": 0}'>
    <script defer src="${page.asset("htmx.min.js")}"></script>
  @endif
  <script type="module" src="${page.asset("console.js")}"></script>
  @for(String asset : assets)
    @if(asset.endsWith(".css"))
      <link rel="stylesheet" href="${page.asset(asset)}">
    @else
      <script type="module" src="${page.asset(asset)}"></script>
    @endif
  @endfor
</head>
<body>
${content}
</body>
</html>
