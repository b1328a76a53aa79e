package dev.merlon.console.overview;

import dev.merlon.catalog.owners.Team;
import dev.merlon.console.Option;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the overview can be narrowed to, and what it is narrowed to.
 *
 * @param repositories null if there are too many to list
 */
public record OverviewFilters(
        List<Option> periods,
        List<Option> teams,
        @Nullable Team team,
        @Nullable List<Option> repositories,
        @Nullable String repository) {

    public boolean isNarrowed() {
        return team != null || repository != null;
    }

    /** For example, "Payments, acme/shop". It is empty if the overview is not narrowed. */
    public String describe() {
        return Stream.concat(Stream.ofNullable(team).map(Team::name), Stream.ofNullable(repository))
                .collect(Collectors.joining(", "));
    }
}
