-- Administrative acts, and readings of secrets. An entry is never changed, and goes only with its tenant.
create table audit_entry (
    tenant_id  uuid        not null references tenant on delete cascade,
    time       timestamptz not null,
    id         uuid        not null,
    action     text        not null,
    -- Null for the operator. It is no foreign key, and the name is a copy, since revoking an account deletes it.
    actor_id   uuid,
    actor_name text        not null,
    target     text        not null,
    -- A JSON object of texts.
    details    text        not null,
    request_id text        not null,
    primary key (tenant_id, time, id)
);
create index on audit_entry (tenant_id, action, time, id);
create index on audit_entry (tenant_id, actor_id, time, id);
call seal_by_tenant('audit_entry');
