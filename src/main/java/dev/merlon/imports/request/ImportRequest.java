package dev.merlon.imports.request;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.catalog.GitNames;
import dev.merlon.catalog.ReportedRepository;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.domain.Severity;
import dev.merlon.findings.decisions.Decider;
import dev.merlon.findings.streams.ScanStream;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.infra.RequestLimits;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.parsers.ReadOptions;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An import's parameters, validated. Text that the sender did not give is empty.
 *
 * @param repository null for an image, account or site that belongs to no repository
 * @param serverUrl the address at which the sender reached Merlon, which links start with
 * @param cloudScanId the queued cloud scan that this import finishes, if Merlon ran the audit itself
 */
public record ImportRequest(
        Caller caller,
        @Nullable ReportedRepository repository,
        ImportRevision revision,
        String pullRequest,
        String baseBranch,
        String baseCommit,
        String serverUrl,
        String changesFrom,
        String category,
        @Nullable Severity failOn,
        @Nullable UUID cloudScanId,
        boolean aiGenerated,
        boolean partial,
        boolean dryRun,
        ReadOptions options,
        List<String> warnings) {
    public static final String VEX_NEEDS_MORE = "a VEX document decides for all teams and later findings, so its sender"
            + " must have no limit to teams, and a user needs the scope approve. Allowlist the advisory instead";

    private static final Pattern SEPARATORS = Pattern.compile("[/\\\\]");

    /** Validates the parameters, and checks that the caller may make such an import. */
    public static ImportRequest of(
            ImportParameters given,
            ScopeParameters ids,
            Caller caller,
            String serverUrl,
            Instant now,
            RequestLimits limits,
            @Nullable UUID cloudScanId) {
        ReportedRepository repository = ReportedRepository.of(
                        given.repository(), given.platform(), ids, given.cloneUrl(), given.defaultBranch())
                .orElse(null);
        String pullRequest = Validate.optionalName("pullRequest", given.pullRequest(), 100);
        ReadOptions options = new ReadOptions(
                given.format(),
                repository == null ? "" : requireNonNullElse(repository.name(), ""),
                folder(Validate.optionalName("path", given.path(), 500)),
                Validate.optionalName("sourceRoot", given.sourceRoot(), 1000),
                Validate.optionalName("subject", given.subject(), 1000),
                given.kind(),
                limits.nesting());
        ImportRequest request = new ImportRequest(
                caller,
                repository,
                ImportRevision.of(given, now),
                pullRequest,
                pullRequest.isEmpty() ? "" : GitNames.branch("baseBranch", given.baseBranch()),
                Validate.optionalName("baseCommit", given.baseCommit(), 200),
                serverUrl,
                Validate.optionalName("changesFrom", given.changesFrom(), 200),
                Validate.optionalName("category", given.category(), 200),
                given.failOn(),
                cloudScanId,
                Boolean.TRUE.equals(given.aiGenerated()),
                Boolean.TRUE.equals(given.partial()),
                Boolean.TRUE.equals(given.dryRun()),
                options,
                warningsAbout(ids));
        if (!request.isPullRequest() && (given.baseBranch() != null || given.baseCommit() != null)) {
            String name = given.baseBranch() != null ? "baseBranch" : "baseCommit";
            throw MerlonException.invalid(name + " needs pullRequest; without it this would be a scan of a branch")
                    .with("name", "pullRequest");
        }
        // With the scope triage, the file may be a VEX document. That is known only once it is parsed.
        if (!request.mayStateVex()) {
            request.requireMayImportScans();
        }
        if (repository == null) {
            caller.requireWholeTenant("import without naming a repository");
        }
        return request;
    }

    public boolean mayImportScans() {
        return caller.has(Permission.IMPORT) || (isPullRequest() && caller.has(Permission.IMPORT_PULL_REQUEST));
    }

    /** A statement also decides on later findings, of any team, and nobody could approve those in advance. */
    public boolean mayStateVex() {
        return mayStateVex(caller);
    }

    public static boolean mayStateVex(Caller caller) {
        return caller.has(Permission.TRIAGE)
                && caller.teamIds() == null
                && !Decider.of(caller).needsApproval();
    }

    public void requireMayImportScans() {
        if (!mayImportScans() && caller.has(Permission.TRIAGE) && !mayStateVex()) {
            throw MerlonException.forbidden("a scan needs the scope import, and " + VEX_NEEDS_MORE);
        }
        if (!mayImportScans()) {
            throw MerlonException.forbidden(
                    caller.has(Permission.IMPORT_PULL_REQUEST)
                            ? "this token may import only pull requests' scans: give pullRequest, or use the scope import"
                            : "this token may import only VEX documents; a scan needs the scope import");
        }
    }

    /** Describes a stream's last import again, for work on what that import stored. It has no report to read. */
    public static ImportRequest repeating(ScanStream stream, Caller caller) {
        return new ImportRequest(
                caller,
                null,
                new ImportRevision(stream.branch(), stream.commit(), null, false),
                stream.pullRequest(),
                stream.baseBranch(),
                "",
                "",
                "",
                stream.category(),
                null,
                null,
                false,
                false,
                false,
                new ReadOptions(null, "", stream.path(), "", stream.subjectName(), null, 1),
                List.of());
    }

    /** Returns the request with the repository that its report names. */
    public ImportRequest inRepository(String name) {
        return new ImportRequest(
                caller,
                ReportedRepository.of(name, null, ScopeParameters.NONE, null, null)
                        .orElseThrow(),
                revision,
                pullRequest,
                baseBranch,
                baseCommit,
                serverUrl,
                changesFrom,
                category,
                failOn,
                cloudScanId,
                aiGenerated,
                partial,
                dryRun,
                options,
                warnings);
    }

    public boolean isPullRequest() {
        return !pullRequest.isEmpty();
    }

    /** Returns the folder of a monorepo that was scanned, or empty for the whole repository. */
    public String path() {
        return options.folder();
    }

    private static List<String> warningsAbout(ScopeParameters ids) {
        return ids.githubTeamId() == null && ids.installationId() == null
                ? List.of()
                : List.of("githubTeamId and installationId state no fact about a repository,"
                        + " so an import does not use them");
    }

    private static String folder(String given) {
        List<String> segments = SEPARATORS
                .splitAsStream(given)
                .filter(segment -> !segment.isEmpty() && !segment.equals("."))
                .toList();
        if (segments.contains("..")) {
            throw MerlonException.badValue("path", given, "must be a folder inside the repository, without \"..\"");
        }
        return String.join("/", segments);
    }
}
