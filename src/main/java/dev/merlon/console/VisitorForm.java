package dev.merlon.console;

import dev.merlon.audit.AuditContext;
import dev.merlon.infra.errors.MerlonException;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What was typed into a form that comes before the sign-in, and why it was rejected. These forms work without scripts, so
 * the server shows the page again, with the error beside its field.
 */
public final class VisitorForm {
    private final Map<String, String[]> values;
    private final @Nullable MerlonException error;
    private final String invalidField;

    private VisitorForm(Map<String, String[]> values, @Nullable MerlonException error, String invalidField) {
        this.values = values;
        this.error = error;
        this.invalidField = invalidField;
    }

    static VisitorForm empty() {
        return new VisitorForm(Map.of(), null, "");
    }

    static VisitorForm of(HttpServletRequest request) {
        return new VisitorForm(request.getParameterMap(), null, "");
    }

    /** Adds a service's error. It belongs to a field if it names one of these. */
    VisitorForm rejected(MerlonException failure, String... fields) {
        AuditContext.cancel();
        String named = String.valueOf(failure.context().get("name"));
        return new VisitorForm(values, failure, List.of(fields).contains(named) ? named : "");
    }

    @Nullable
    MerlonException error() {
        return error;
    }

    public String value(String field) {
        String[] typed = values.get(field);
        return typed == null ? "" : typed[0];
    }

    public @Nullable String errorOf(String field) {
        return error != null && invalidField.equals(field) ? Display.sentence(error) : null;
    }

    public @Nullable String generalError() {
        return errorOf("");
    }

    public boolean hasFieldError() {
        return !invalidField.isEmpty();
    }
}
