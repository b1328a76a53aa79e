-- Sample data. Everything in it belongs to a repository that is marked as a sample.

alter table repository add is_sample boolean not null default false;
create index on repository (tenant_id, id) where is_sample;

create view sample_repository_view with (security_invoker) as
select id, created_at from repository where is_sample;

-- A tenant has this row from when someone asks for the sample until it is removed.
create table sample_data (
    tenant_id  uuid    primary key references tenant on delete cascade,
    steps_done integer not null default 0,
    has_failed boolean not null default false,
    -- The teams, campaigns, investigations and account names that were made for the sample.
    object_ids uuid[]  not null default '{}'
);
call enable_tenant_rls('sample_data');

-- The sample's SLAs, in the form of sla_days(). They stand in for the tenant's, so that the sample has due dates without
-- giving any to real findings.
create function sample_sla_days() returns jsonb language sql immutable parallel safe
    return (select jsonb_object_agg(label || ' ' || rank || suffix, days)
            from unnest(array['URGENT', 'IMPORTANT', 'MEDIUM', 'LOW', 'INFORMATIONAL']) label,
                 (values (5, 21), (4, 45), (3, 120), (2, 240)) sla (rank, days),
                 unnest(array['', ' extensible']) suffix);

-- The SLAs of one repository. It runs a query at each call, so it is not for bulk statements.
create function sla_days_in(repository_id uuid) returns jsonb language sql stable parallel safe
    return case when exists (select from sample_repository_view where id = repository_id)
                then sample_sla_days() else sla_days() end;
