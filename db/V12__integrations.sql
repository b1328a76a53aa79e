create table integration (
    tenant_id    uuid        not null references tenant on delete cascade,
    provider     text        not null,
    base_url     text        not null,
    -- It opens only together with the provider and base_url that it was given for.
    sealed_token bytea       not null,
    -- JSON: the members that are not secret, and that only some providers have.
    options      text        not null,
    is_tracker   boolean     not null,
    updated_at   timestamptz not null,
    primary key (tenant_id, provider)
);
create unique index on integration (tenant_id) where is_tracker;
call seal_by_tenant('integration');
