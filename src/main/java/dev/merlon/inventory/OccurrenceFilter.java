package dev.merlon.inventory;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.domain.licenses.LicenseVerdict;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/** The filters of the dependency inventory. A list that is left out is empty, and narrows nothing. */
@ParameterObject
public record OccurrenceFilter(
        @Parameter(description = "The package's whole name, in any spelling that its ecosystem accepts")
        List<String> name,

        @Parameter(description = "Text anywhere in the name") @Nullable
        String search,

        @Parameter(description = "A package URL's type, such as `npm`, `pypi` or `maven`")
        List<String> ecosystem,

        @Parameter(
                description =
                        "Such as `>=1.3.0, <1.10.0` or `vers:...`; needs `name`. Overlapping constraints match too")
        @Nullable
        String range,

        @Nullable Boolean direct,

        @Parameter(description = "An SPDX id or a name that the package's licence expression holds")
        List<String> license,

        @Parameter(description = "What the licence policy says of the package")
        List<LicenseVerdict.Status> licenseStatus,

        List<String> repositoryId,

        @Parameter(description = "The same as `repositoryId`")
        List<String> repositoryIds,

        @Parameter(description = "`name` or `owner/name`") List<String> repository,
        @Nullable String projectId) {

    public OccurrenceFilter {
        name = requireNonNullElse(name, List.of());
        ecosystem = requireNonNullElse(ecosystem, List.of());
        license = requireNonNullElse(license, List.of());
        licenseStatus = requireNonNullElse(licenseStatus, List.of());
        repositoryId = requireNonNullElse(repositoryId, List.of());
        repositoryIds = requireNonNullElse(repositoryIds, List.of());
        repository = requireNonNullElse(repository, List.of());
    }

    public List<String> allRepositoryIds() {
        return Stream.concat(repositoryId.stream(), repositoryIds.stream()).toList();
    }
}
