package dev.merlon.mail;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;
import dev.merlon.audit.AuditContext;
import dev.merlon.infra.crypto.CurrentKeys;
import dev.merlon.infra.errors.ErrorKind;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.outbound.GuardedHttpClient;
import dev.merlon.tenancy.SubjectLocks;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;

/** Keeps the current tenant's mail server, and sends mail through it. */
@Service
public class MailService {
    private static final String NO_SERVER = "no mail server is set; PUT /admin/mail_server sets one";
    private static final int MAX_LENGTH = 255;
    private static final int MAX_PASSWORD_LENGTH = 4_000;
    private static final int MAX_PORT = 65_535;

    private final MailServerRepository repository;
    private final SmtpClient client;
    private final GuardedHttpClient guard;
    private final CurrentKeys keys;
    private final SubjectLocks locks;
    private final ApplicationEventPublisher events;

    MailService(
            MailServerRepository repository,
            SmtpClient client,
            GuardedHttpClient guard,
            CurrentKeys keys,
            SubjectLocks locks,
            ApplicationEventPublisher events) {
        this.repository = repository;
        this.client = client;
        this.guard = guard;
        this.keys = keys;
        this.locks = locks;
        this.events = events;
    }

    public boolean isConfigured() {
        return find().isPresent();
    }

    /** Sends plain text to one address, and tries only once. It can take 20 seconds, so hold no transaction. */
    public void send(String to, String subject, String text) throws MailFailure {
        client.send(find().orElseThrow(() -> new MailFailure(NO_SERVER, false)), to, subject, text);
    }

    public MailServer get() {
        return find().orElseThrow(() -> MerlonException.of(ErrorKind.NOT_FOUND, NO_SERVER));
    }

    /** Sets or replaces the server. A login always needs its password, so a stored one cannot be sent to a new host. */
    public MailServer put(MailSettings settings) {
        MailServer server = toServer(settings);
        guard.requirePermitted("host", server.origin());
        AuditContext.addDetail("host", server.host());
        return locks.inLockedTransaction(List.of(MailServer.ID), () -> {
            events.publishEvent(new MailServerChanged());
            return repository.save(server);
        });
    }

    /** Like {@link #put}, but without a password it keeps the stored one, as long as the server and the user stay the same. */
    public MailServer putKeepingPassword(MailSettings settings) {
        MailServer stored = find().filter(server -> server.username() != null).orElse(null);
        if (stored == null || StringUtils.isBlank(settings.username()) || StringUtils.isNotEmpty(settings.password())) {
            return put(settings);
        }
        MailSettings completed = new MailSettings(
                settings.host(),
                settings.port(),
                settings.security(),
                settings.username(),
                stored.password(keys.encryptor()),
                settings.from());
        MailServer changed = toServer(completed);
        if (!changed.origin().equals(stored.origin()) || !Objects.equals(changed.username(), stored.username())) {
            throw MerlonException.badField(
                    "password",
                    "must be entered again, since the stored one is kept only for the same host, port and user");
        }
        return put(completed);
    }

    /** Sends a test mail, and returns the error if it was not accepted. */
    public @Nullable String test(@Nullable String address) {
        String to = MailAddresses.validated("to", address);
        AuditContext.addDetail("to", to);
        try {
            send(to, "A test from Merlon", "Merlon can send mail to this address.\n");
            return null;
        } catch (MailFailure failure) {
            return failure.getMessage();
        }
    }

    public void delete() {
        locks.inLockedTransaction(List.of(MailServer.ID), () -> {
            MailServer server = get();
            repository.delete(server);
            return server;
        });
    }

    public Optional<MailServer> find() {
        return repository.findById(MailServer.ID);
    }

    private MailServer toServer(MailSettings settings) {
        Long port = settings.port();
        if (port != null && (port < 1 || port > MAX_PORT)) {
            throw MerlonException.badValue("port", port.toString(), "must be from 1 to " + MAX_PORT);
        }
        boolean isTlsPort = port != null && port == MailSecurity.TLS.defaultPort();
        MailSecurity security =
                requireNonNullElse(settings.security(), isTlsPort ? MailSecurity.TLS : MailSecurity.STARTTLS);
        MailServer server = new MailServer(
                host(settings.host()),
                port == null ? security.defaultPort() : port.intValue(),
                security,
                MailAddresses.validated("from", settings.from()));
        String password = requireNonNullElse(settings.password(), "");
        if (Validate.optionalName("username", settings.username(), MAX_LENGTH).isEmpty() && password.isEmpty()) {
            return server;
        }
        String username = Validate.name("username", settings.username(), MAX_LENGTH);
        if (password.isEmpty() || password.length() > MAX_PASSWORD_LENGTH) {
            throw MerlonException.badField("password", "is required with username, and may have 4,000 characters");
        }
        if (security == MailSecurity.NONE) {
            throw MerlonException.badField(
                    "security", "must be starttls or tls, or the password would be sent in clear");
        }
        server.setLogin(username, password, keys.encryptor());
        return server;
    }

    /** The error does not quote the value, since a pasted URL may hold a password. */
    private static String host(@Nullable String given) {
        String host = Validate.required("host", given).strip().toLowerCase(Locale.ROOT);
        if (!host.matches("[a-z0-9.:-]+") || !(InetAddresses.isInetAddress(host) || InternetDomainName.isValid(host))) {
            throw MerlonException.badField("host", "must be a host name or an IP address, with no scheme or port");
        }
        return host;
    }
}
