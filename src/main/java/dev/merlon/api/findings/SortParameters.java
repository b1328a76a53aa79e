package dev.merlon.api.findings;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.findings.query.FindingOrder;
import dev.merlon.findings.query.FindingOrder.SortBy;
import dev.merlon.infra.paging.SortOrder;
import io.swagger.v3.oas.annotations.Parameter;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/** The order that a caller asks for in a list of findings. */
@ParameterObject
public record SortParameters(
        @Parameter(description = "By default `priority` on `/findings`, and `time` in the list of one kind") @Nullable
        SortBy sortBy,

        @Parameter(description = "By default `asc` for `dueAt`, and `desc` for the others") @Nullable
        SortOrder sort) {

    public FindingOrder toOrder(SortBy byDefault) {
        return FindingOrder.of(requireNonNullElse(sortBy, byDefault), sort);
    }
}
