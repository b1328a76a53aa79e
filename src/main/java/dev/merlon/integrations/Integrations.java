package dev.merlon.integrations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.merlon.platform.ApiException;
import dev.merlon.platform.Inputs;
import dev.merlon.platform.crypto.CurrentKeys;
import dev.merlon.platform.outbound.Outbound;
import dev.merlon.tenancy.Turns;
import dev.merlon.tenancy.audit.Act;
import java.net.URI;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Sort;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** The current tenant's integrations: at most one for each provider, and at most one of them its tracker. */
@Service
public class Integrations {

    private static final UUID TURN = UUID.nameUUIDFromBytes("integrations".getBytes(UTF_8));
    private static final Pattern TOKEN = Pattern.compile("\\p{Graph}{1,4000}");
    private static final int LONGEST_OPTION = 255;
    private static final long USUAL_MODEL_SECONDS = 120;
    private static final long MOST_MODEL_SECONDS = 600;

    private final IntegrationStore store;
    private final Outbound outbound;
    private final CurrentKeys keys;
    private final Turns turns;
    private final Clock clock;

    Integrations(IntegrationStore store, Outbound outbound, CurrentKeys keys, Turns turns, Clock clock) {
        this.store = store;
        this.outbound = outbound;
        this.keys = keys;
        this.turns = turns;
        this.clock = clock;
    }

    /** Replaces all of it. The token must be given again, so that a stored one cannot be led to another host. */
    public Integration put(Provider provider, IntegrationSettings settings) {
        boolean isTracker = requireNonNullElse(settings.tickets(), false);
        if (isTracker && !provider.hasTickets()) {
            throw ApiException.badRequest("tickets cannot be true: " + provider.label() + " is not a tracker")
                    .with("name", "tickets");
        }
        Integration.Options options = provider == Provider.MODEL ? modelOptions(settings) : options(settings);
        Integration integration = new Integration(
                provider,
                baseUrl(provider, settings.baseUrl()),
                token(provider, settings.token()),
                options,
                isTracker,
                keys.sealer(),
                clock.instant());
        if (provider == Provider.JIRA
                && options.user() == null
                && integration.baseUrl().endsWith(".atlassian.net")) {
            throw ApiException.badRequest("user is required for Jira Cloud: the e-mail address of the token's owner")
                    .with("name", "user");
        }
        Act.note("baseUrl", integration.baseUrl());
        return turns.write(List.of(TURN), () -> {
            if (isTracker) {
                store.dismissTracker();
            }
            return store.save(integration);
        });
    }

    @Transactional(readOnly = true)
    public List<Integration> all() {
        return store.findAll(Sort.by("provider"));
    }

    @Transactional(readOnly = true)
    public Optional<Integration> find(Provider provider) {
        return store.findById(provider.toString());
    }

    @Transactional(readOnly = true)
    public Integration get(Provider provider) {
        return find(provider).orElseThrow(() -> ApiException.notFound("integration", provider));
    }

    /** Where the tenant's tickets go. */
    @Transactional(readOnly = true)
    public Optional<Integration> tracker() {
        return store.findTracker();
    }

    public void delete(Provider provider) {
        if (turns.write(List.of(TURN), () -> store.remove(provider.toString())) == 0) {
            throw ApiException.notFound("integration", provider);
        }
    }

    private String baseUrl(Provider provider, @Nullable String given) {
        if (given == null || given.isBlank()) {
            return Inputs.required("baseUrl", provider.defaultBaseUrl());
        }
        URI url = outbound.permittedUrl("baseUrl", given);
        if (url.getRawQuery() != null || url.getRawFragment() != null) {
            throw ApiException.badRequest("baseUrl must have no query or fragment")
                    .with("name", "baseUrl");
        }
        return Integration.apiUrlOf(url.toString().replaceFirst("(" + Pattern.quote(provider.apiPath()) + ")?/*$", ""));
    }

    private static Integration.Options options(IntegrationSettings settings) {
        return new Integration.Options(
                option("user", settings.user()),
                option("project", settings.project()),
                option("issueType", settings.issueType()),
                null,
                null,
                null);
    }

    private static Integration.Options modelOptions(IntegrationSettings settings) {
        Long budget = settings.monthlyTokenBudget();
        if (budget != null && budget < 0) {
            throw ApiException.badValue("monthlyTokenBudget", budget.toString(), "must be 0 or more");
        }
        long timeout = requireNonNullElse(settings.timeoutSeconds(), USUAL_MODEL_SECONDS);
        if (timeout < 1 || timeout > MOST_MODEL_SECONDS) {
            throw ApiException.badValue(
                    "timeoutSeconds", Long.toString(timeout), "must be from 1 to " + MOST_MODEL_SECONDS);
        }
        return new Integration.Options(
                null, null, null, Inputs.name("model", settings.model(), LONGEST_OPTION), budget, timeout);
    }

    /** Empty for a model that needs none, as local ones do not. */
    private static String token(Provider provider, @Nullable String given) {
        if (provider == Provider.MODEL && (given == null || given.isBlank())) {
            return "";
        }
        String token = Inputs.required("token", given).strip();
        if (!TOKEN.matcher(token).matches()) {
            throw ApiException.badRequest("token must be 1 to 4,000 ASCII characters, without spaces")
                    .with("name", "token");
        }
        return token;
    }

    private static @Nullable String option(String name, @Nullable String value) {
        String text = Inputs.optionalName(name, value, LONGEST_OPTION);
        return text.isEmpty() ? null : text;
    }
}
