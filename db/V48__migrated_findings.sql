-- Findings that were migrated from DefectDojo or Dependency-Track, which this file calls the peer.

-- A stream whose reports come from a peer's export. It holds them until a real scan takes them over.
create table migrated_stream (
    tenant_id     uuid    not null references tenant on delete cascade,
    repository_id uuid    not null,
    stream_id     uuid    not null,
    -- The category that the same CI job's scans get on the peer's routes.
    category      text    not null,
    -- Whether the export does not say which tool found the findings.
    is_any_tool   boolean not null,
    -- The real stream that has taken over some of its findings, and so may close the others.
    successor_id  uuid,
    primary key (tenant_id, repository_id, stream_id)
);
call enable_tenant_rls('migrated_stream');

-- The peer's findings that are one finding in Merlon, such as the advisories of one package.
create table migrated_group (
    tenant_id     uuid   not null references tenant on delete cascade,
    repository_id uuid   not null,
    -- A keyed hash of what those findings have in common.
    group_key     bigint not null,
    -- The finding that the migration created, or the one that a scan had already reported.
    finding_id    uuid   not null,
    -- Null until a scan has reported the flaw. It equals finding_id if the finding kept its id.
    successor_id  uuid,
    taken_at      timestamptz,
    -- The JSON of the class LooseIdentity, and its key. Both are null if a scan had reported the flaw first.
    match_key     bigint,
    identity      text,
    primary key (tenant_id, repository_id, group_key)
);
create index on migrated_group (tenant_id, repository_id, match_key);
create index on migrated_group (tenant_id, finding_id);
call enable_tenant_rls('migrated_group');

-- One of the peer's findings as it was last migrated, for each finding that it belongs to.
create table migrated_record (
    tenant_id       uuid     not null references tenant on delete cascade,
    repository_id   uuid     not null,
    -- A keyed hash of the peer's name and its id of the finding.
    peer_id         text     not null,
    finding_id      uuid     not null,
    group_key       bigint   not null,
    stream_id       uuid     not null,
    -- A hash of all that was migrated. A repeat with the same hash writes nothing.
    digest          bigint   not null,
    fixed_at        timestamptz,
    -- These are empty unless it is about an advisory. The name and the ids are written as in finding_advisory.
    package_name    text     not null,
    package_version text     not null,
    advisory_ids    text[]   not null,
    -- The JSON of the class PeerDecision.
    decision        text,
    comment_hashes  bigint[] not null,
    primary key (tenant_id, repository_id, peer_id, finding_id)
);
create index on migrated_record (tenant_id, finding_id);
call enable_tenant_rls('migrated_record');

-- Whether a migration wrote the row. A later migration may replace its own decisions, and no others.
alter table allowlist add is_migrated boolean not null default false;
alter table finding_history add is_migrated boolean not null default false;

-- A migrated finding that was merged into another is archived, even if it is a leak.
create or replace function is_report_retired(is_leak boolean, presence presence, absence_reason text, retired_for text)
    returns boolean language sql immutable parallel safe
    return (absence_reason = 'MERGED'
            or not is_leak and (absence_reason = 'NO_LONGER_SCANNED' or retired_for <> 'STOPPED'
                                or (retired_for = 'STOPPED' and presence <> 'GONE'))) is true;
