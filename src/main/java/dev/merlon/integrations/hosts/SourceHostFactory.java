package dev.merlon.integrations.hosts;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.catalog.Platform;
import dev.merlon.catalog.Repository;
import dev.merlon.infra.outbound.Origin;
import dev.merlon.integrations.Integration;
import dev.merlon.integrations.IntegrationService;
import dev.merlon.integrations.Provider;
import dev.merlon.integrations.ProviderClient;
import dev.merlon.integrations.ProviderClientFactory;
import dev.merlon.integrations.ProviderException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import org.springframework.stereotype.Service;

/** Chooses the adapter for a repository. */
@Service
public class SourceHostFactory {
    /** Where a repository is: the integration's base URL, and the repository's full path there. */
    public record Remote(Platform platform, String baseUrl, String name) {}

    private final IntegrationService integrations;
    private final ProviderClientFactory clients;
    private final GitSettings settings;

    SourceHostFactory(IntegrationService integrations, ProviderClientFactory clients, GitSettings settings) {
        this.integrations = integrations;
        this.clients = clients;
        this.settings = settings;
    }

    public boolean isConnected(Platform platform) {
        return integrations.find(Provider.valueOf(platform.name())).isPresent();
    }

    /**
     * Locates a repository. Its {@code cloneUrl} is never called, because an import may supply any URL. But if that URL
     * is on another host, the repository with this name on the integration's host is someone else's.
     */
    public Remote remoteOf(Repository repository) {
        if (repository.isSample()) {
            throw ProviderException.rejected(repository.name() + " is sample data, and is on no source host");
        }
        Integration integration = integration(repository.platform());
        String cloneUrl = requireNonNullElse(repository.cloneUrl(), "");
        if (cloneUrl.toLowerCase(Locale.ROOT).startsWith("http") && !isOwnOrigin(cloneUrl, integration)) {
            throw ProviderException.rejected("the cloneUrl of " + repository.name() + " is not on "
                    + integration.gitUrl()
                    + ", the only host that gets the " + integration.provider().label()
                    + " token; PATCH /admin/repositories/{id} changes it");
        }
        return new Remote(repository.platform(), integration.baseUrl(), repository.name());
    }

    /**
     * Returns the repository's adapter, for one piece of work.
     *
     * @throws ProviderException while the host has asked for a pause, or if the integration has moved to another host
     */
    public SourceHost open(Remote remote) {
        Integration integration = integration(remote.platform());
        if (!integration.baseUrl().equals(remote.baseUrl())) {
            throw ProviderException.rejected(
                    "the " + integration.provider().label() + " integration is no longer for " + remote.baseUrl());
        }
        ProviderClient api = clients.open(integration);
        return switch (remote.platform()) {
            case GITHUB -> new GitHubHost(api, settings, remote.name());
            case GITLAB -> new GitLabHost(api, settings, remote.name());
            case AZURE -> new AzureHost(api, settings, remote.name());
            case BITBUCKET -> new BitbucketHost(api, settings, remote.name());
        };
    }

    private Integration integration(Platform platform) {
        Provider provider = Provider.valueOf(platform.name());
        return integrations
                .find(provider)
                .orElseThrow(() -> ProviderException.rejected("there is no " + provider.label()
                        + " integration; PUT /admin/integrations/" + provider + " adds one"));
    }

    private static boolean isOwnOrigin(String url, Integration integration) {
        try {
            return Origin.of(new URI(url.replace(" ", "%20")))
                    .filter(integration::isOwnOrigin)
                    .isPresent();
        } catch (URISyntaxException malformed) {
            return false;
        }
    }
}
