-- The tokens that a tenant's model has used, and those held for its calls in flight.
create table model_usage (
    tenant_id uuid   not null references tenant on delete cascade,
    -- Its first day, in UTC.
    month     date   not null,
    tokens    bigint not null,
    primary key (tenant_id, month)
);
call seal_by_tenant('model_usage');

-- A model's latest usable triage of a finding, as JSON. What lists show of it is in finding.follow_up.
create table model_triage (
    tenant_id  uuid not null references tenant on delete cascade,
    finding_id uuid not null,
    triage     text not null,
    primary key (tenant_id, finding_id)
);
call seal_by_tenant('model_triage');

-- Every prompt is searched for the secrets that scanners have reported.
create index on sighting (tenant_id, what) where sealed_value is not null;

create table chat_session (
    tenant_id  uuid        not null references tenant on delete cascade,
    id         uuid        not null,
    -- The only service account that may see it.
    account_id uuid        not null,
    title      text        not null,
    messages   integer     not null,
    created_at timestamptz not null,
    updated_at timestamptz not null,
    primary key (tenant_id, id)
);
create index on chat_session (tenant_id, account_id, id);
call seal_by_tenant('chat_session');

create table chat_message (
    tenant_id   uuid        not null,
    session_id  uuid        not null,
    position    integer     not null,
    role        text        not null,
    content     text        not null,
    finding_ids text[]      not null,
    token_count bigint,
    created_at  timestamptz not null,
    primary key (tenant_id, session_id, position),
    foreign key (tenant_id, session_id) references chat_session on delete cascade
);
call seal_by_tenant('chat_message');
