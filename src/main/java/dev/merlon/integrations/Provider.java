package dev.merlon.integrations;

import dev.merlon.infra.errors.Validate;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An outside service that a tenant can connect. */
public enum Provider {
    JIRA("Jira", null, ""),
    LINEAR("Linear", "https://api.linear.app", "/graphql"),
    ASANA("Asana", "https://app.asana.com", "/api/1.0"),
    GITHUB("GitHub", "https://api.github.com", ""),
    GITLAB("GitLab", "https://gitlab.com", "/api/v4"),
    AZURE("Azure DevOps", null, ""),
    BITBUCKET("Bitbucket", "https://api.bitbucket.org", "/2.0"),
    /** Any endpoint that speaks OpenAI's chat completions. */
    MODEL("The model's endpoint", null, "/chat/completions");

    private final String label;
    private final @Nullable String defaultBaseUrl;
    private final String apiPath;

    Provider(String label, @Nullable String defaultBaseUrl, String apiPath) {
        this.label = label;
        this.defaultBaseUrl = defaultBaseUrl;
        this.apiPath = apiPath;
    }

    public static Provider named(String name) {
        return Validate.choice("provider", name, List.of(values()));
    }

    /** The name to use in messages. */
    public String label() {
        return label;
    }

    public boolean isSourceHost() {
        return this == GITHUB || this == GITLAB || this == AZURE || this == BITBUCKET;
    }

    public boolean hasTickets() {
        return this != BITBUCKET && this != MODEL;
    }

    /** Null if each customer has a URL of its own. */
    public @Nullable String defaultBaseUrl() {
        return defaultBaseUrl;
    }

    /** The path between the base URL and each call's own path. For a model, it is the path of completions. */
    String apiPath() {
        return apiPath;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
