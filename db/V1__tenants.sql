-- The tenant that the current transaction is bound to. A transaction-local setting reads as '' once it has ended.
create function current_tenant() returns uuid
    language sql stable parallel safe
    return nullif(current_setting('merlon.tenant', true), '')::uuid;

-- Every table of tenant data goes through this. The sub-select makes the planner read the setting once, and keeps it
-- from taking a tenant that its statistics have not met for an empty one.
create procedure seal_by_tenant(target regclass) language plpgsql as $$
begin
    execute format('alter table %s alter tenant_id set default current_tenant()', target);
    execute format('alter table %s enable row level security, force row level security', target);
    execute format('create policy own_tenant on %s using (tenant_id = (select current_tenant()))', target);
end $$;

-- Global tables: the installation, the tenant directory and the job queue.

create table installation (
    only_row          boolean primary key default true check (only_row),
    -- A known text sealed with the master key, by which a wrong key is noticed at start.
    master_key_proof  bytea   not null,
    first_tenant_made boolean not null default false
);

create table tenant (
    id            uuid primary key,
    slug          text        not null unique,
    plan          text        not null,
    pentest_hosts text[]      not null,
    created_at    timestamptz not null
);

create table tenant_host (
    host  text primary key,
    owner uuid not null references tenant on delete cascade
);
create index on tenant_host (owner);

-- The layout that db-scheduler requires.
create table scheduled_tasks (
    task_name            text        not null,
    task_instance        text        not null,
    task_data            bytea,
    execution_time       timestamptz not null,
    picked               boolean     not null,
    picked_by            text,
    last_success         timestamptz,
    last_failure         timestamptz,
    consecutive_failures integer,
    last_heartbeat       timestamptz,
    version              bigint      not null,
    priority             smallint,
    primary key (task_name, task_instance)
);
create index on scheduled_tasks (execution_time);
create index on scheduled_tasks (last_heartbeat);

-- Stores a job that is due now, named as the class Jobs names its own: one for each transaction and key. It takes no lock,
-- so a trigger may call it while its transaction holds the tenant's event_head.
create function store_job(job text, tenant uuid, key text) returns void language sql
begin atomic
    insert into scheduled_tasks (task_name, task_instance, execution_time, picked, version)
    values (job, concat_ws(' ', tenant, pg_current_xact_id(), key), now(), false, 1)
    on conflict do nothing;
end;

create table tenant_key (
    tenant_id  uuid     not null references tenant on delete cascade,
    purpose    text     not null check (purpose in ('HASHING', 'SEALING', 'SIGNING')),
    key_id     smallint not null,
    -- Sealed with the master key.
    wrapped    bytea    not null,
    primary key (tenant_id, purpose, key_id)
);
call seal_by_tenant('tenant_key');

create table service_account (
    tenant_id      uuid        not null references tenant on delete cascade,
    id             uuid        not null,
    name           text        not null,
    platform       text        not null,
    token_hash     bytea       not null,
    scopes         text[]      not null,
    -- Null where the token reaches all of the tenant's data.
    repository_ids uuid[],
    created_at     timestamptz not null,
    expires_at     timestamptz,
    last_used_at   timestamptz,
    primary key (tenant_id, id),
    unique (tenant_id, token_hash)
);
call seal_by_tenant('service_account');
