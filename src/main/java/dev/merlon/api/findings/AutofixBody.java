package dev.merlon.api.findings;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.autofix.FixRequest;
import dev.merlon.catalog.GitRepositoryProvider;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.web.WireText;
import dev.merlon.infra.web.request.AlsoAccepts;
import dev.merlon.integrations.ApiUser;
import dev.merlon.integrations.hosts.PullRequestAssignee;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The body of a request for a fix. */
record AutofixBody(
        @Schema(description = "Makes a new fix even if one exists", nullable = true) @Nullable
        Boolean force,

        @Schema(
                description =
                        "Only caches the change, for `autofix/cache/diff`; a later call without it opens the pull request")
        @Nullable
        Boolean useCachedFix,

        @Schema(description = "Goes into the pull request's description") @Nullable
        String message,

        @Nullable String originCampaignId,
        @Nullable List<Assignee> assignees,

        @Schema(description = "For a cloud finding, the repository that declares the resource") @Nullable
        GitRepositoryProvider gitRepositoryProvider) {
    static final AutofixBody OPEN = new AutofixBody(null, null, null, null, null, null);
    static final AutofixBody PREVIEW = new AutofixBody(null, true, null, null, null, null);

    private static final int MAX_MESSAGE_LENGTH = 10_000;
    private static final int MAX_NAME_LENGTH = 255;
    private static final int MAX_ASSIGNEES = 10;

    /** The fields of the API's user object that source hosts need to assign a pull request. */
    @Schema(name = "PullRequestAssignee")
    @AlsoAccepts(ApiUser.class)
    record Assignee(
            @Nullable String username,
            @Nullable NumberedAccount gitlab,
            @Nullable NamedAccount azure,
            @Nullable NamedAccount bitbucket) {
        PullRequestAssignee toAssignee() {
            return new PullRequestAssignee(
                    optionalName("assignees.username", username),
                    gitlab == null ? null : gitlab.id(),
                    azure == null ? null : optionalName("assignees.azure.id", azure.id()),
                    bitbucket == null ? null : optionalName("assignees.bitbucket.id", bitbucket.id()));
        }
    }

    record NumberedAccount(@Nullable Long id) {}

    record NamedAccount(@Nullable String id) {}

    /** Looks up the repository last, because that may register it, and an invalid request should not. */
    FixRequest toRequest(Function<GitRepositoryProvider, @Nullable UUID> repository) {
        return new FixRequest(
                Boolean.TRUE.equals(force),
                Boolean.TRUE.equals(useCachedFix),
                message == null || message.isBlank() ? "" : Validate.text("message", message, MAX_MESSAGE_LENGTH),
                optionalName("originCampaignId", originCampaignId),
                requireNonNullElse(assignees, List.<Assignee>of()).stream()
                        .limit(MAX_ASSIGNEES)
                        .map(Assignee::toAssignee)
                        .toList(),
                gitRepositoryProvider == null ? null : repository.apply(gitRepositoryProvider));
    }

    private static @Nullable String optionalName(String field, @Nullable String value) {
        return WireText.nullIfEmpty(Validate.optionalName(field, value, MAX_NAME_LENGTH));
    }
}
