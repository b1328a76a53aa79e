package dev.merlon.tenancy;

import dev.merlon.platform.ApiException;
import dev.merlon.platform.web.ErrorWriter;
import dev.merlon.tenancy.AdmissionFilter.Admission;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import java.util.function.Function;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.firewall.RequestRejectedHandler;

/** The four ways in: open, by the operator token, by a signature, and by a tenant's token. */
@Configuration(proxyBeanMethods = false)
class SecurityConfiguration {
    private final ErrorWriter errors;

    SecurityConfiguration(ErrorWriter errors) {
        this.errors = errors;
    }

    @Bean
    @Order(1)
    SecurityFilterChain openChain(HttpSecurity http) {
        return stateless(http)
                .securityMatcher(
                        "/actuator/health/**",
                        "/v3/api-docs/**",
                        "/v3/api-docs.yaml",
                        "/swagger-ui.html",
                        "/swagger-ui/**")
                .authorizeHttpRequests(requests -> requests.anyRequest().permitAll())
                .build();
    }

    @Bean
    @Order(2)
    SecurityFilterChain operatorChain(HttpSecurity http, Installation installation) {
        return admitting(http.securityMatcher("/operator/**", "/actuator/**"), request -> {
            if (!installation.isOperatorToken(Authenticator.bearerToken(request))) {
                throw ApiException.unauthorized("this route takes the operator token, and the one sent is not it");
            }
            return new Admission(Requires.Operator.class, null);
        });
    }

    @Bean
    @Order(3)
    SecurityFilterChain signedChain(HttpSecurity http, Authenticator authenticator) {
        return admitting(
                http.securityMatcher("/signed/**"),
                request -> new Admission(Requires.Signature.class, authenticator.tenantOf(request)));
    }

    @Bean
    @Order(4)
    SecurityFilterChain tenantChain(HttpSecurity http, Authenticator authenticator, RateLimit rateLimit) {
        return admitting(http, request -> {
            Caller caller = authenticator.checkOf(request).get();
            rateLimit.admit(caller);
            return new Admission(caller, caller.tenant());
        });
    }

    @Bean
    RequestRejectedHandler malformedRequests() {
        return (request, response, rejection) -> errors.write(
                response,
                ApiException.badRequest(
                        "the request's method, path or headers hold something that no route takes, such as"
                                + " an empty or dotted path segment, a semicolon or a control character"));
    }

    private SecurityFilterChain admitting(HttpSecurity http, Function<HttpServletRequest, Admission> admit) {
        return stateless(http)
                .addFilterBefore(new AdmissionFilter(admit, errors), AnonymousAuthenticationFilter.class)
                .authorizeHttpRequests(requests -> requests
                        // The second half of a held call only writes what was read for the admitted caller.
                        .dispatcherTypeMatchers(DispatcherType.ASYNC)
                        .permitAll()
                        .anyRequest()
                        .authenticated())
                .build();
    }

    /** No cookie ever authenticates a request, so there is nothing to forge across sites. */
    private static HttpSecurity stateless(HttpSecurity http) {
        return http.csrf(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .requestCache(AbstractHttpConfigurer::disable)
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS));
    }
}
