package dev.merlon.infra.web;

import dev.merlon.infra.errors.IncompleteDownloadException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/**
 * Rethrows a download's failure to Tomcat, which drops the connection. It comes before the handlers that answer errors,
 * which would end the response as if it were complete.
 */
@Component
class IncompleteDownloadResolver implements HandlerExceptionResolver, Ordered {
    @Override
    public @Nullable ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception failure) {
        if (failure instanceof IncompleteDownloadException incomplete) {
            throw incomplete;
        }
        return null;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
