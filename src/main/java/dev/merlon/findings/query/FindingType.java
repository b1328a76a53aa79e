package dev.merlon.findings.query;

import com.google.common.collect.Sets;
import dev.merlon.domain.Aliased;
import dev.merlon.domain.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The names that search and campaigns use for the kinds of finding. Input may also use the name of the {@link Kind}.
 * The API defines {@code UNKNOWN}, but no finding has it.
 */
public enum FindingType implements Aliased {
    CODE("Code", Kind.CODE),
    DEPENDENCIES("Dependencies", Kind.DEPENDENCY),
    CONTAINERS("Containers", Kind.CONTAINER),
    SECRETS_CREDENTIALS("SecretsCredentials", Kind.CREDENTIAL),
    SECRETS_SENSITIVE_DATA("SecretsSensitiveData", Kind.SENSITIVE_DATA),
    PLATFORM("Platform", Kind.SUPPLY_CHAIN),
    CLOUD("Cloud", Kind.CLOUD),
    PENTEST("Pentest", Kind.PENTEST),
    BUG_HUNT("BugHunt", Kind.BUG_HUNT),
    UNKNOWN("Unknown", null);

    private final String label;
    private final @Nullable Kind kind;

    FindingType(String label, @Nullable Kind kind) {
        this.label = label;
        this.kind = kind;
    }

    public static FindingType of(Kind kind) {
        return Arrays.stream(values())
                .filter(type -> type.kind == kind)
                .findFirst()
                .orElseThrow();
    }

    /** Returns the kinds with these types, or every kind if the list is empty. */
    public static Set<Kind> kindsOf(List<FindingType> types) {
        return Arrays.stream(Kind.values())
                .filter(kind -> types.isEmpty() || types.contains(of(kind)))
                .collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public Set<String> aliases() {
        // The API's public command-line client sends these.
        Set<String> ofClient = switch (this) {
            case SECRETS_CREDENTIALS -> Set.of("secrets");
            case BUG_HUNT -> Set.of("bughunting");
            default -> Set.of();
        };
        return kind == null ? Set.of() : Sets.union(Sets.union(Set.of(kind.toString()), kind.aliases()), ofClient);
    }

    @Override
    public String toString() {
        return label;
    }
}
