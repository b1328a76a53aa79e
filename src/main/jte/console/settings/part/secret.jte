@import dev.merlon.identity.Permission
@param dev.merlon.console.PageContext page
@param String name
@param String label
@param boolean isStored
@param String hint = ""
<%-- An input for a token or a password. It never has a value, and a browser must not fill in the user's own password. --%>
@if(page.may(Permission.ADMIN))
  @template.console.component.field(name = name, label = label, type = "password", autocomplete = "new-password",
      placeholder = isStored ? "Stored, and never shown" : null,
      hint = (hint + (isStored ? " Leave it empty to keep the stored one." : " It is stored encrypted, and never shown.")).strip())
@endif
