package dev.merlon.signin;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.identity.Role;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The body that sets a tenant's OIDC provider. */
public record OidcRequest(
        @Schema(requiredMode = Schema.RequiredMode.REQUIRED, description = "The provider's issuer URL") @Nullable
        String issuer,

        @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
        String clientId,

        @Schema(description = "Never shown. It can be left out while the issuer and the client stay the same") @Nullable
        String clientSecret,

        @Schema(description = "The name on the sign-in page's button; `single sign-on` by default") @Nullable
        String name,

        @Schema(description = "Scopes to ask for besides `openid`, `email` and `profile`") @Nullable
        List<String> scopes,

        @Schema(description = "The claim that lists a person's groups; `groups` by default") @Nullable
        String groupsClaim,

        @Schema(description = "The role of a person whose groups give none. Without it, they cannot sign in") @Nullable
        Role defaultRole,

        @Nullable List<GroupRequest> groups) {

    private static final int MAX_LENGTH = 500;
    private static final int MAX_SCOPES = 50;
    private static final int MAX_GROUPS = 2_000;
    private static final Pattern SCOPE = Pattern.compile("[!#-\\[\\]-~]+");

    /** What the members of one of the provider's groups get. */
    public record GroupRequest(
            @Schema(requiredMode = Schema.RequiredMode.REQUIRED, description = "Exactly as the provider sends it")
            @Nullable
            String group,

            @Nullable Role role,

            @Schema(description = "Ids or slugs of teams") @Nullable
            List<String> teamIds) {}

    /** Validates the request. {@code teams} turns ids and slugs into ids, and {@code discovery} checks the issuer. */
    OidcSettings toSettings(Function<List<String>, Set<UUID>> teams, UnaryOperator<String> discovery) {
        String given = Validate.name("issuer", issuer, MAX_LENGTH);
        String label = Validate.optionalName("name", name, 60);
        String claim = Validate.optionalName("groupsClaim", groupsClaim, MAX_LENGTH);
        String client = Validate.name("clientId", clientId, MAX_LENGTH);
        List<String> asked = allScopes();
        List<OidcSettings.GroupMapping> mappings = Validate.list("groups", groups, MAX_GROUPS).stream()
                .map(mapping -> toMapping(mapping, teams))
                .toList();
        return new OidcSettings(
                label.isEmpty() ? "single sign-on" : label,
                discovery.apply(given),
                client,
                asked,
                claim.isEmpty() ? "groups" : claim,
                defaultRole,
                mappings);
    }

    private List<String> allScopes() {
        Set<String> all = new LinkedHashSet<>(List.of("openid", "email", "profile"));
        for (String scope : Validate.list("scopes", scopes, MAX_SCOPES)) {
            String word = Validate.name("scopes", scope, MAX_LENGTH);
            if (!SCOPE.matcher(word).matches()) {
                throw MerlonException.badValue("scopes", word, "is not one scope; list each separately");
            }
            all.add(word);
        }
        return List.copyOf(all);
    }

    private static OidcSettings.GroupMapping toMapping(GroupRequest given, Function<List<String>, Set<UUID>> teams) {
        String group = Validate.name("groups.group", given.group(), MAX_LENGTH);
        List<String> teamIds = requireNonNullElse(given.teamIds(), List.of());
        if (given.role() == null && teamIds.isEmpty()) {
            throw MerlonException.badValue("groups.group", group, "needs a role, teams or both");
        }
        return new OidcSettings.GroupMapping(
                group, given.role(), teamIds.isEmpty() ? Set.of() : new TreeSet<>(teams.apply(teamIds)));
    }

    @Override
    public String toString() {
        return "the settings for " + issuer;
    }
}
