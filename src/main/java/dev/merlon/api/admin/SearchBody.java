package dev.merlon.api.admin;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.merlon.api.findings.SortParameters;
import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.findings.query.FindingOrder;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.paging.SortOrder;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The body of a search, an export and an overview. */
record SearchBody(@Nullable SearchQuery query) {
    /** Only a search uses {@code page}, {@code pageSize} and {@code scrollId}. */
    record SearchQuery(
            @JsonUnwrapped FindingCriteria criteria,
            @Schema(description = "`priority` by default") FindingOrder.@Nullable SortBy sortBy,

            @Schema(description = "By default `asc` for `dueAt`, and `desc` for the others") @Nullable
            SortOrder sort,

            @Schema(description = "The page number, starting at 1") @Nullable
            Long page,

            @Schema(description = "100 by default, and at most 1,000") @Nullable
            Long pageSize,

            @Schema(description = "The `scrollId` of the previous page. It overrides `page`") @Nullable
            String scrollId) {
        FindingOrder order() {
            return new SortParameters(sortBy, sort).toOrder(FindingOrder.SortBy.PRIORITY);
        }
    }

    SearchQuery requireQuery() {
        return Validate.required("query", query);
    }
}
