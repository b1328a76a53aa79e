package dev.merlon.imports;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.findings.Places;
import dev.merlon.findings.Standings;
import dev.merlon.model.Ids;
import dev.merlon.model.Kind;
import dev.merlon.model.Subject;
import dev.merlon.platform.sql.Columns;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Writes one import's scans into their streams, with a fixed number of statements for each. A sighting that is as it
 * was is not written. The caller holds the subjects' turns.
 */
final class BulkWrite {
    /** How many findings the scans made, matched, reopened and closed, and how many of theirs block the gate. */
    record Outcome(int created, int unchanged, int reopened, int fixed, int blocking) {
        static final Outcome NOTHING = new Outcome(0, 0, 0, 0, 0);
    }

    private static final String SAID = """
            what, site, file_name, fingerprint, content, fallback, digest, description, start_line, end_line,
            start_column, severity, rule_id, file_path, suppression, advisories, terms, is_verified,
            sealed_value, details, evidence, assets""";

    private static final String FREEZE = """
            seen_at = coalesce(seen_at, :seenAt), seen_commit = coalesce(seen_commit, :seenCommit),
            seen_import = coalesce(seen_import, :seenImport)""";

    private final JdbcClient jdbc;
    private final Standings standings;
    private final Places places;
    private final ImportRequest request;
    private final UUID importId;
    private final @Nullable UUID repositoryId;
    private final Instant now;

    BulkWrite(
            JdbcClient jdbc,
            Standings standings,
            Places places,
            ImportRequest request,
            UUID importId,
            @Nullable UUID repositoryId,
            Instant now) {
        this.jdbc = jdbc;
        this.standings = standings;
        this.places = places;
        this.request = request;
        this.importId = importId;
        this.repositoryId = repositoryId;
        this.now = now;
    }

    Outcome write(List<Destination> destinations) {
        if (destinations.isEmpty()) {
            return Outcome.NOTHING;
        }
        UUID userId = request.caller.accountId();
        Set<UUID> subjects = destinations.stream().map(Destination::subjectId).collect(Collectors.toSet());
        jdbc.sql("""
                create temporary table touched (finding_id uuid) on commit drop;
                create temporary table reported (finding_id uuid, is_held boolean) on commit drop""").update();
        destinations.forEach(this::advanceStream);
        if (request.isPullRequest()) {
            standings.releaseMerged(subjects, userId);
        }
        int created = 0;
        for (Destination destination : destinations) {
            new FindingMatcher(jdbc, destination).match(destination.isComplete(request));
            created += createFindings(destination);
            jdbc.sql("analyze matched").update();
            if (destination.scan().kinds.stream().anyMatch(kind -> kind.has(Kind.Trait.LEAKED))) {
                standings.refuteRotations(
                        "select finding_id from matched join observed using (n) where is_verified",
                        requireNonNullElse(request.scannedAt, now),
                        "touched");
            }
            storeSightings(destination);
            withdrawSightings(destination);
            places.assign(destination.subjectId(), repositoryId, StagedRows.placesIn(destination.scan()), "touched");
            touchOtherViews(destination);
            FindingMatcher.dropTables(jdbc);
        }
        jdbc.sql("analyze touched").update();
        Standings.Changes changes = standings.refreshListedIn("touched", userId);
        if (!request.isPullRequest()) {
            standings.releaseMerged(subjects, userId);
        }
        int unchanged = jdbc.sql(
                        "select count(*) from (select finding_id from reported except select unnest(?)) matched")
                .param(changes.reopened().toArray(UUID[]::new))
                .query(Integer.class)
                .single();
        int blocking = blocking(destinations.get(0).refs());
        jdbc.sql("drop table touched, reported").update();
        return new Outcome(created, unchanged - created, changes.reopened().size(), changes.fixed(), blocking);
    }

    private void advanceStream(Destination destination) {
        StagedScan.Key key = destination.scan().key;
        statement(destination, """
                insert into stream (id, subject_id, subject_type, subject_name, repository_id, ref, branch, pull_request,
                                    base_branch, path, tool, tool_version, category, commit_hash, import_id, scanned_at)
                values (:stream, :subject, :subjectType, :subjectName, :repository, :ref, :branch, :pullRequest,
                        :baseBranch, :path, :tool, :toolVersion, :category, :commit, :import, :scannedAt)
                on conflict (tenant_id, id) do update
                set branch = coalesce(nullif(excluded.branch, ''), stream.branch), base_branch = excluded.base_branch,
                    tool_version = excluded.tool_version, commit_hash = excluded.commit_hash,
                    import_id = excluded.import_id, scanned_at = greatest(excluded.scanned_at, stream.scanned_at),
                    retired_for = null, retired_at = null""")
                .param("subjectType", key.subjectType().name())
                .param("subjectName", key.subjectName())
                .param("repository", repositoryId)
                .param("branch", destination.refs().branch())
                .param("pullRequest", request.pullRequest)
                .param("baseBranch", request.baseBranch)
                .param("path", request.path)
                .param("tool", key.tool())
                .param("toolVersion", destination.scan().toolVersion)
                .param("category", key.category())
                .update();
    }

    /** Ids are made of the import's, which sorts by time, and the result's number in the file. */
    private int createFindings(Destination destination) {
        return statement(destination, """
                with named as materialized (
                    select n, kind, cast(:prefix || lpad(to_hex(n), 8, '0') as uuid) as id from pending order by n
                ), paired as (
                    insert into matched (n, finding_id) select n, id from named
                )
                insert into finding (id, kind, subject_id, first_commit, created_at)
                select id, kind, :subject, :commit, :now from named""").param("prefix", Ids.prefix(importId)).update();
    }

    private void storeSightings(Destination destination) {
        if (request.isPullRequest()) {
            statement(destination, """
                    with inherited as (
                        delete from matched where n in (
                            select n from matched join observed using (n)
                            cross join lateral (
                                select advisories from standing
                                where finding_id = matched.finding_id and ref = :base and not is_fixed and not is_archived
                                offset 0) base
                            where not has_new_advisory(observed.advisories, base.advisories))
                        returning finding_id)
                    insert into reported select finding_id, false from inherited""").update();
        }
        jdbc.sql("insert into reported select finding_id, true from matched").update();
        statement(destination, """
                insert into description (subject_id, hash, text)
                select :subject, description, description_text from observed where scan = :scan and description_text is not null
                on conflict do nothing""").update();
        statement(destination, """
                with differing as materialized (
                    select matched.finding_id, matched.n, own.finding_id is null as is_new from matched
                    left join own using (finding_id)
                    join observed using (n)
                    where own.presence is distinct from 0 or own.digest <> observed.digest
                ), added as (
                    insert into sighting (finding_id, stream_id, first_import, kind, presence, ai_generated, updated_at, %1$s)
                    select finding_id, :stream, :import, kind, 0, :aiGenerated, :now, %1$s
                    from observed join differing using (n) where is_new
                ), rewritten as (
                    insert into sighting (finding_id, stream_id, first_import, kind, presence, ai_generated, updated_at, %1$s)
                    select finding_id, :stream, :import, kind, 0, :aiGenerated, :now, %1$s
                    from observed join differing using (n) where not is_new
                    on conflict (tenant_id, finding_id, stream_id) do update
                    set (%1$s) = (%2$s), ai_generated = excluded.ai_generated, updated_at = :now, presence = 0,
                        seen_at = null, seen_commit = null, seen_import = null, gone_at = null, gone_commit = null
                )
                insert into touched select finding_id from differing""".formatted(SAID, SAID.replaceAll("\\w+", "excluded.$0")))
                .param("aiGenerated", request.aiGenerated)
                .update();
    }

    /** What the stream no longer reports keeps the commit and time of its last report. */
    private void withdrawSightings(Destination destination) {
        ScanStream previous = destination.previous();
        if (previous == null) {
            return;
        }
        if (destination.scan().hasVerdicts) {
            jdbc.sql(
                            "update own set is_undecided = true where site in (%s); update own set has_passed = true where site in (%s)"
                                    .formatted(
                                            StagedRows.verdictsIn(destination.scan(), false),
                                            StagedRows.verdictsIn(destination.scan(), true)))
                    .update();
        }
        String closes = """
        (:complete and kind <> all(:leaked) and file_path <> all(:unscanned) and rule_id <> all(:unscanned)
         and (has_passed or cardinality(:areas) = 0 or exists (select from unnest(:areas) area where strpos(terms, area) > 0))
         and (not :onlyReportedHosts or (terms in (select terms from observed where scan = :scan)) is true))""";
        statement(destination, """
                with lacking as materialized (
                    select finding_id, bool_or(closes) as closes
                    from (select finding_id, closes from own, lateral (select not is_undecided and %1$s as closes) verdict
                          where presence = 0 or (presence = 1 and closes)
                          union all select finding_id, null from matched where n is not null) both_sides
                    group by finding_id having count(closes) = count(*)
                ), closed as (
                    update sighting set presence = 2, gone_at = :scannedAt, gone_commit = :commit, %2$s
                    where (stream_id = :stream) is true and finding_id = any(array(select finding_id from lacking where closes))
                ), doubted as (
                    update sighting set presence = 1, %2$s
                    where (stream_id = :stream) is true
                      and finding_id = any(array(select finding_id from lacking where not closes)))
                insert into touched select finding_id from lacking""".formatted(closes, FREEZE))
                .param("areas", destination.scan().areas())
                .param("onlyReportedHosts", namesOnlyHosts(destination.scan()))
                .param("complete", destination.isComplete(request))
                .param("unscanned", destination.scan().unscanned.toArray(String[]::new))
                .param("leaked", Kind.idsWith(Kind.Trait.LEAKED))
                .param("seenAt", Columns.timestamp(previous.scannedAt()))
                .param("seenCommit", previous.commit())
                .param("seenImport", previous.importId())
                .update();
    }

    /** Where the repository stands in for the site, a scan with results speaks only of their hosts, which are their terms. */
    private boolean namesOnlyHosts(StagedScan scan) {
        return scan.key.subjectType() == Subject.Type.SITE
                && scan.key.subjectName().isEmpty()
                && jdbc.sql("select exists (select from observed where scan = ?)")
                        .param(scan.index)
                        .query(Boolean.class)
                        .single();
    }

    /** A finding whose sighting is as it was still stands anew if its stream changed, or if this is now its last report. */
    private void touchOtherViews(Destination destination) {
        ScanStream previous = destination.previous();
        if (previous == null) {
            return;
        }
        String branch = destination.refs().branch();
        if (previous.isRetired() || !(branch.isEmpty() || branch.equals(previous.branch()))) {
            jdbc.sql("insert into touched select finding_id from own union all select finding_id from matched")
                    .update();
        } else if (!destination.refs().own().equals(destination.refs().ofDefault())) {
            statement(destination, """
                    insert into touched
                    select finding_id from matched
                    cross join lateral (select ref, is_shown from standing where finding_id = matched.finding_id offset 0) standing
                    where is_shown and ref not in (:ref, :default)""")
                    .param("default", destination.refs().ofDefault())
                    .update();
        }
    }

    /**
     * Of a package that the base has too, only the advisories that a pull request adds count. One that came after a
     * severity override counts at its own severity.
     */
    private int blocking(Destination.Refs refs) {
        if (request.failOn == null) {
            return 0;
        }
        return jdbc.sql("""
                select count(*) from (select distinct finding_id from reported where is_held) reported
                cross join lateral (
                    select is_resolved, severity, advisories from standing
                    where finding_id = reported.finding_id and ref = :ref offset 0) standing
                left join lateral (
                    select advisories from standing
                    where :isPullRequest and finding_id = reported.finding_id and ref = :base and not is_fixed and not is_archived
                    offset 0) base on true
                left join lateral (
                    select concat_ws(',', rated_advisories, base.advisories) as advisories from finding
                    where standing.advisories is not null and id = reported.finding_id and severity_override is not null
                    offset 0) rated on true
                where not is_resolved
                  and greatest(least(severity, new_advisory_severity(standing.advisories, base.advisories)),
                               new_advisory_severity(standing.advisories, rated.advisories)) >= :rank""")
                .params(Map.of(
                        "ref",
                        refs.own(),
                        "base",
                        refs.base(),
                        "isPullRequest",
                        request.isPullRequest(),
                        "rank",
                        request.failOn.rank()))
                .query(Integer.class)
                .single();
    }

    private JdbcClient.StatementSpec statement(Destination destination, String sql) {
        return jdbc.sql(sql)
                .param("stream", destination.id())
                .param("scan", destination.scan().index)
                .param("subject", destination.subjectId())
                .param("ref", destination.refs().own())
                .param("base", destination.refs().base())
                .param("commit", request.commit)
                .param("import", importId)
                .param("now", Columns.timestamp(now))
                .param("scannedAt", Columns.timestamp(requireNonNullElse(request.scannedAt, now)));
    }
}
