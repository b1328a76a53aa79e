@import dev.merlon.identity.Permission
@param dev.merlon.console.PageContext page
@param String url
@param String name
@param boolean hasMoreToRead = false
<%-- Opens a row's drawer. An auditor gets it only if the drawer shows more than the row does. --%>
@if(page.may(Permission.ADMIN))
  @template.console.component.drawerButton(url = url, label = "Edit", style = "small", describedAs = "Edit " + name)
@elseif(hasMoreToRead)
  @template.console.component.drawerButton(url = url, label = "View", style = "small", describedAs = "View " + name)
@endif
