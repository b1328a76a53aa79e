@import dev.merlon.signin.PasswordHasher
@param dev.merlon.console.VisitorForm form
@param String label
@param boolean isFirst = false
@template.console.component.visitorField(form = form, name = "password", label = label, type = "password", isFirst = isFirst,
    autocomplete = "new-password", hint = "At least " + PasswordHasher.MIN_LENGTH + " characters. A few words work well.")
