@import dev.merlon.identity.Permission
@param dev.merlon.console.PageContext page
@param String url
@param String label
@param String style = "primary"
@if(page.may(Permission.ADMIN))@template.console.component.drawerButton(url = url, label = label, style = style)@endif
