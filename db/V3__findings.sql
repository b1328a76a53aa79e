-- One model for all kinds of finding:
--   finding   its id, and what people decided about it
--   sighting  what one stream says about it
--   standing  how it stands on one branch or pull request; derived from the other two, and what lists read
-- These three have no foreign keys: a check for each row would be most of an import's cost. They are written only under
-- their subject's lock.

create table stream (
    tenant_id     uuid        not null references tenant on delete cascade,
    -- Derived from subject, ref, path, tool and category.
    id            uuid        not null,
    -- A repository's own id, or one derived from the name of an image, account or site.
    subject_id    uuid        not null,
    subject_type  text        not null,
    subject_name  text        not null,
    repository_id uuid,
    -- 'b:' and a branch, or 'p:' and a pull request. Branches sort first.
    ref           text        not null,
    -- For a pull request, its source branch if that is known.
    branch        text        not null,
    pull_request  text        not null,
    -- Empty for the default branch.
    base_branch   text        not null,
    path          text        not null,
    tool          text        not null,
    tool_version  text        not null,
    category      text        not null,
    commit_hash   text        not null,
    import_id     uuid        not null,
    scanned_at    timestamptz not null,
    retired_for   text check (retired_for in ('REQUEST', 'ARCHIVE', 'AGE')),
    retired_at    timestamptz,
    primary key (tenant_id, id),
    foreign key (tenant_id, repository_id) references repository
);
create index on stream (tenant_id, subject_id, ref);
create index on stream (tenant_id, repository_id, ref);
call seal_by_tenant('stream');

create table finding (
    tenant_id            uuid        not null,
    id                   uuid        not null,
    kind                 text        not null,
    subject_id           uuid        not null,
    first_commit         text        not null,
    created_at           timestamptz not null,
    decided_at           timestamptz,
    allowlist_type       text,
    allowlist_reason     text,
    allowlisted_at       timestamptz,
    allowlist_expires_at timestamptz,
    -- The advisories that were known, and so are covered, when the finding was allowlisted.
    allowlist_advisories text,
    -- Set by an un-allowlist: suppressions in reports no longer count.
    suppression_refused  boolean     not null default false,
    severity_override    smallint,
    priority_override    text,
    user_notes           text,
    -- A severity override rates the advisories that were known when it was set, and a gate judges later ones by their own
    -- severity. These hold the override as the standings last saw it, and the advisories of that moment.
    rated_severity       smallint,
    rated_advisories     text,
    -- The JSON of a finding's ticket, fix and pull requests, and what lists filter of it. All are null until there is one.
    follow_up            text,
    has_ticket           boolean,
    has_pull_request     boolean,
    auto_fix_state       text,
    primary key (tenant_id, id)
);
create index on finding (tenant_id, id) include (has_ticket, has_pull_request, auto_fix_state) where follow_up is not null;
create index on finding (tenant_id, allowlist_expires_at) where allowlist_expires_at is not null;
call seal_by_tenant('finding');

create table sighting (
    tenant_id    uuid        not null,
    finding_id   uuid        not null,
    stream_id    uuid        not null,
    first_import uuid        not null,
    -- Keyed hashes of the parts of an identity. The digest covers all that the stream said.
    what         bigint      not null,
    site         bigint      not null,
    file_name    bigint,
    fingerprint  bigint,
    content      bigint,
    fallback     bigint      not null,
    digest       bigint      not null,
    description  bigint,
    updated_at   timestamptz not null,
    -- The stream's last report of the finding, frozen here once the stream has moved on without it.
    seen_at      timestamptz,
    seen_import  uuid,
    gone_at      timestamptz,
    start_line   integer     not null,
    end_line     integer     not null,
    start_column integer     not null,
    severity     smallint    not null,
    -- 0: the stream's last import reported it. 1: that import did not, but could not close it. 2: gone.
    presence     smallint    not null,
    ai_generated boolean     not null,
    -- The tool tried the secret, and it worked.
    is_verified  boolean     not null,
    kind         text        not null,
    seen_commit  text,
    gone_commit  text,
    rule_id      text        not null,
    file_path    text        not null,
    suppression  text,
    -- Separated by commas. Each is its severity's rank, a colon, and its ids separated by spaces.
    advisories   text,
    -- What a kind's own filters look for, such as package names: in lower case, and each between two line feeds.
    terms        text,
    sealed_value bytea,
    -- JSON that is never queried, which reads faster as text.
    details      text        not null,
    evidence     text        not null,
    primary key (tenant_id, finding_id, stream_id)
);
create index on sighting (tenant_id, stream_id, site);
create index on sighting (tenant_id, stream_id, fingerprint) where fingerprint is not null;
call seal_by_tenant('sighting');

-- A rule's explanation is long, and the same for all of its findings. It is kept for each subject, so that imports into
-- different subjects never wait for each other's rows.
create table description (
    tenant_id  uuid   not null,
    subject_id uuid   not null,
    hash       bigint not null,
    text       text   not null,
    primary key (tenant_id, subject_id, hash)
);
call seal_by_tenant('description');

create table standing (
    tenant_id         uuid        not null,
    finding_id        uuid        not null,
    repository_id     uuid,
    -- The stream whose sighting speaks for the ref.
    stream_id         uuid        not null,
    updated_at        timestamptz not null,
    resolved_at       timestamptz,
    severity          smallint    not null,
    priority_score    smallint    not null,
    -- The booleans that lists filter by, as one value that an index can lead with. See flags_of.
    flags             smallint    not null,
    -- The one standing of its finding that lists show when no branch is named.
    is_shown          boolean     not null,
    is_latest         boolean     not null,
    is_fixed          boolean     not null,
    is_archived       boolean     not null,
    is_allowlisted    boolean     not null,
    is_false_positive boolean     not null,
    is_resolved       boolean     not null,
    -- Allowlisted by a report, not by a person.
    is_suppressed     boolean     not null,
    ai_generated      boolean     not null,
    is_verified       boolean     not null,
    kind              text        not null,
    ref               text        not null,
    branch            text        not null,
    pull_request      text        not null,
    priority_label    text        not null,
    file_path         text        not null,
    advisories        text,
    terms             text,
    -- When it was fixed, came back, was fixed again, and so on. Null until its first fix.
    turns             timestamptz[],
    primary key (tenant_id, finding_id, ref)
);
-- The class PageQuery chooses among these.
create index on standing (tenant_id, kind, flags, finding_id) where is_shown;
create index on standing (tenant_id, kind, flags, severity, finding_id) where is_shown;
create index on standing (tenant_id, kind, flags, severity, priority_score, finding_id) where is_shown;
create index on standing (tenant_id, repository_id, kind, finding_id);
create index on standing (tenant_id, repository_id, kind, severity, finding_id) where is_shown;
create index on standing (tenant_id, repository_id, kind, priority_score, finding_id) where is_shown;
create index on standing (tenant_id, branch, kind, finding_id);
call seal_by_tenant('standing');

-- The class States knows these bits too.
create function flags_of(is_fixed boolean, is_archived boolean, is_allowlisted boolean, is_false_positive boolean,
                         is_latest boolean, ai_generated boolean) returns integer
    language sql immutable parallel safe
    return is_fixed::integer + 2 * is_archived::integer + 4 * is_allowlisted::integer + 8 * is_false_positive::integer
        + 16 * is_latest::integer + 32 * ai_generated::integer;

-- The highest severity among the advisories that share no id with a known one, or null if there is none.
create function new_advisory_severity(advisories text, known text) returns integer
    language sql immutable strict parallel safe
    return (
        select max(left(advisory, 1)::integer)
        from (select advisory
              from unnest(string_to_array(advisories, ',')) advisory, unnest(string_to_array(substr(advisory, 3), ' ')) id
              group by advisory
              having not bool_or(id in (
                  select unnest(string_to_array(substr(old, 3), ' ')) from unnest(string_to_array(known, ',')) old))) unknown);

create function has_new_advisory(advisories text, known text) returns boolean
    language sql immutable parallel safe
    return advisories is not null and advisories is distinct from known
        and new_advisory_severity(advisories, coalesce(known, '')) is not null;

-- Each label is a band of the score.
create function priority_label(score integer) returns text
    language sql immutable parallel safe
    return case when score >= 80 then 'URGENT' when score >= 60 then 'IMPORTANT' when score >= 40 then 'MEDIUM'
                when score >= 10 then 'LOW' else 'INFORMATIONAL' end;

create function severity_points(severity integer) returns integer
    language sql immutable parallel safe
    return case severity when 5 then 80 when 4 then 60 when 3 then 40 when 1 then 5 else 20 end;

create function verification_points(is_verified boolean) returns integer
    language sql immutable parallel safe
    return case when is_verified then 20 else 0 end;

-- An override moves the score into its label's band, so that one column sorts by both.
create function priority_score(points integer, override text) returns integer
    language sql immutable parallel safe
    return case override when 'URGENT' then greatest(points, 80)
                         when 'IMPORTANT' then least(greatest(points, 60), 79)
                         when 'MEDIUM' then least(greatest(points, 40), 59)
                         when 'LOW' then least(greatest(points, 10), 39)
                         else points end;
