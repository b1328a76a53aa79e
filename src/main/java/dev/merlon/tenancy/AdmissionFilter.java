package dev.merlon.tenancy;

import dev.merlon.model.TenantId;
import dev.merlon.platform.logs.LogContext;
import dev.merlon.platform.web.ErrorWriter;
import dev.merlon.platform.web.Refusals;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;

/** Lets a request in as a principal, and binds its thread to that principal's tenant; or answers why not. */
class AdmissionFilter extends OncePerRequestFilter {
    /** Who a request is from, and the tenant whose data it may see, if any. */
    record Admission(Object principal, @Nullable TenantId tenant) {}

    private final Function<HttpServletRequest, Admission> admit;
    private final ErrorWriter errors;

    AdmissionFilter(Function<HttpServletRequest, Admission> admit, ErrorWriter errors) {
        this.admit = admit;
        this.errors = errors;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Admission admission;
        try {
            admission = admit.apply(request);
        } catch (RuntimeException failure) {
            errors.write(response, Refusals.of(failure));
            return;
        }
        SecurityContextHolder.getContext()
                .setAuthentication(
                        UsernamePasswordAuthenticationToken.authenticated(admission.principal(), null, List.of()));
        LogContext.admitted(
                request,
                admission.tenant(),
                admission.principal() instanceof Caller caller ? caller.accountId() : null);
        TenantId before = TenantContext.enter(admission.tenant());
        try {
            chain.doFilter(request, response);
        } finally {
            TenantContext.enter(before);
        }
    }
}
