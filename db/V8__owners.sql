alter table repository
    add network_exposure text,
    add criticality      text,
    -- JSON: the members that override the tenant's policy.
    add policy           text;

create table default_policy (
    tenant_id uuid primary key references tenant on delete cascade,
    policy    text not null
);
call seal_by_tenant('default_policy');

create table team (
    tenant_id  uuid not null references tenant on delete cascade,
    id         uuid not null,
    -- The slug in lower case.
    slug_key   text not null,
    -- JSON, read whole.
    definition text not null,
    primary key (tenant_id, id),
    unique (tenant_id, slug_key)
);
call seal_by_tenant('team');

create table repository_team (
    tenant_id     uuid not null,
    repository_id uuid not null,
    team_id       uuid not null,
    primary key (tenant_id, repository_id, team_id),
    foreign key (tenant_id, repository_id) references repository on delete cascade,
    foreign key (tenant_id, team_id) references team on delete cascade
);
create index on repository_team (tenant_id, team_id);
call seal_by_tenant('repository_team');

create table codeowners (
    tenant_id     uuid        not null,
    repository_id uuid        not null,
    updated_at    timestamptz not null,
    content       text        not null,
    -- Everyone whom the file names, as it writes them, and the handles by which those can be a team.
    owners        text[]      not null,
    handles       text[]      not null,
    primary key (tenant_id, repository_id),
    foreign key (tenant_id, repository_id) references repository on delete cascade
);
call seal_by_tenant('codeowners');

-- One set of owners. Its id is derived from its contents, so lists filter by one indexed column. It is kept for each
-- subject, so that imports into different subjects never wait for each other's rows.
create table ownership (
    tenant_id     uuid   not null,
    id            uuid   not null,
    subject_id    uuid   not null,
    repository_id uuid,
    team_ids      uuid[] not null,
    -- The file owners in lower case and without a leading @.
    owner_keys    text[] not null,
    -- JSON, as findings show it.
    shown         text   not null,
    primary key (tenant_id, subject_id, id)
);
create index on ownership (tenant_id, id);
call seal_by_tenant('ownership');

-- Who owns a file, or an asset that is no file. A place that nobody owns has no row.
create table place (
    tenant_id  uuid not null,
    subject_id uuid not null,
    -- The MD5 of a sighting's assets, or of its path where it has none.
    key        uuid not null,
    ownership  uuid not null,
    primary key (tenant_id, subject_id, key)
);
call seal_by_tenant('place');

-- What a finding with no file is about, one a line.
alter table sighting add assets text;

alter table standing add ownership uuid;
create index on standing (tenant_id, ownership, kind, finding_id) where is_shown and ownership is not null;
create index on standing (tenant_id, ownership, kind, severity, finding_id) where is_shown and ownership is not null;
create index on standing (tenant_id, ownership, kind, priority_score, finding_id) where is_shown and ownership is not null;

-- A null stands for any.
create table sla (
    tenant_id        uuid    not null references tenant on delete cascade,
    id               uuid    not null,
    priority_label   text,
    severity         smallint,
    days             integer not null,
    allow_extensions boolean not null,
    primary key (tenant_id, id),
    unique nulls not distinct (tenant_id, priority_label, severity)
);
call seal_by_tenant('sla');

-- The days that a finding has. An SLA that names both its priority and its severity goes first, then the shortest that
-- names either, then one that names nothing. It gives a set of one row or none, which the planner can write into the
-- calling query.
create function days_to_fix(label text, rank integer) returns table (days integer)
    language sql stable parallel safe rows 1
begin atomic
    select sla.days from sla where sla.priority_label = label or sla.severity = rank
                                   or (sla.priority_label is null and sla.severity is null)
    order by (sla.priority_label = label and sla.severity = rank) is true desc,
             sla.priority_label is null and sla.severity is null, sla.days limit 1;
end;
