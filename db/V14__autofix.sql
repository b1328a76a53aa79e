-- A change that Merlon is to make to a repository: a finding's fix, or the record of allowlists.
create table proposal (
    tenant_id       uuid        not null references tenant on delete cascade,
    id              uuid        not null,
    purpose         text        not null,
    finding_ids     uuid[]      not null,
    -- JSON: what was asked for.
    terms           text        not null,
    stage           text        not null,
    -- Only the job that holds this number may act, so that a job stored twice works once.
    round           integer     not null default 0,
    -- The change, sealed because it holds the repository's files.
    sealed_prepared bytea,
    -- JSON: the repository on its host, from the moment that a pull request may exist there.
    place           text,
    pull_request    text,
    -- Whether the last call to the host failed.
    is_stale        boolean     not null default false,
    created_at      timestamptz not null,
    advanced_at     timestamptz not null,
    primary key (tenant_id, id)
);
call seal_by_tenant('proposal');

-- The proposal that a finding's state follows. Older ones only keep their pull requests up to date.
create table current_proposal (
    tenant_id   uuid not null,
    finding_id  uuid not null,
    purpose     text not null,
    proposal_id uuid not null,
    primary key (tenant_id, finding_id, purpose),
    foreign key (tenant_id, proposal_id) references proposal on delete cascade
);
create index on current_proposal (tenant_id, proposal_id);
call seal_by_tenant('current_proposal');
