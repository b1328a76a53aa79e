-- The last event that retention has removed, for each sort of event that a feed can select. A reader whose place lies
-- before one that it would have been shown has missed something; any other has not, however old its place is.
create table event_removal (
    tenant_id     uuid        not null references tenant on delete cascade,
    repository_id uuid,
    position      bigint      not null,
    time          timestamptz not null,
    number        integer     not null,
    kind          text        not null,
    type          text        not null,
    unique nulls not distinct (tenant_id, repository_id, kind, type)
);
create index on event_removal (tenant_id, position, number);
call seal_by_tenant('event_removal');

-- When retention last went through this retired stream and had to leave some of it.
alter table stream add pruned_at timestamptz;
