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

-- The overview.

-- When a scan showed the fix of a state that is still fixed. Null if it closed without a fix.
create function fixed_at(is_fixed boolean, fix_reopen_times timestamptz[]) returns timestamptz
    language sql immutable parallel safe
    return case when is_fixed and cardinality(fix_reopen_times) % 2 = 1
                then fix_reopen_times[cardinality(fix_reopen_times)] end;

-- Whether that fix came after its due date. Null if there is no such fix, or it had no due date.
create function is_fixed_late(is_fixed boolean, fix_reopen_times timestamptz[], fix_due_dates timestamptz[])
    returns boolean language sql immutable parallel safe
    return nullif(fix_due_dates[(cardinality(fix_reopen_times) + 1) / 2], 'infinity') < fixed_at(is_fixed, fix_reopen_times);

-- Counts of the states that lists show by default. Unlike finding_transition_count, it adds up across scan streams, so
-- a tenant's overview reads a few rows for each day and set of owners. As in finding_count, a writer that finds a row
-- locked adds another with the same key, and a later writer merges them.
create table overview_count (
    tenant_id     uuid        not null,
    -- Each state counts twice: for its repository (all zeros for none), and for the whole tenant (all ones).
    repository_id uuid        not null,
    -- All zeros for none.
    owner_set_id  uuid        not null,
    row_id        uuid        not null,
    time          timestamptz not null,
    findings      integer     not null,
    type          text        not null,
    primary key (tenant_id, repository_id, type, time, owner_set_id, row_id)
);
call enable_tenant_rls('overview_count');

-- A number of states that count alike.
create type overview_states as (
    tenant_id uuid, repository_id uuid, owner_set_id uuid, flags smallint, severity smallint, first_seen_at timestamptz,
    arrived_at timestamptz, due_at timestamptz, fix_reopen_times timestamptz[], fix_due_dates timestamptz[],
    resolution_times timestamptz[], states bigint);

-- The types, whose time is the start of a UTC day unless this says otherwise:
--   new                               it was first seen
--   fixed, fixed_in_time, fixed_late  it is fixed since then, with no due date, by the due date, or after it
--   backlog                           it entered the backlog (+1) or left it (-1)
--   due_day, due                      it is unresolved, and due then. The second has the exact time
--   open_0 to open_5, exploited       it is unresolved, with this severity or a KEV advisory. The time is -infinity
create function add_overview_counts(changes overview_states[]) returns void language plpgsql as $$
declare
    obsolete tid[];
begin
    with changed as materialized (
        select tenant_id, scope as repository_id, type,
               case when type = 'due' then time else date_bin('24 hours', time, timestamptz 'epoch') end as time,
               coalesce(owner_set_id, '00000000-0000-0000-0000-000000000000') as owner_set_id,
               sum(states * findings) as difference
        from unnest(changes),
        lateral (
            select 'new', first_seen_at, 1
            union all
            select case is_fixed_late(true, fix_reopen_times, fix_due_dates)
                       when true then 'fixed_late' when false then 'fixed_in_time' else 'fixed' end,
                   fixed_at(flags & 1 <> 0, fix_reopen_times), 1
            union all
            select 'backlog', coalesce(arrived_at, first_seen_at), 1
            union all
            select 'backlog', greatest(happened_at, coalesce(arrived_at, first_seen_at)), case when n % 2 = 1 then -1 else 1 end
            from unnest(resolution_times) with ordinality numbered (happened_at, n)
            union all
            select unnest(array['due_day', 'due']), due_at, 1 where flags & 7 = 0 and due_at < 'infinity'
            union all
            select 'open_' || severity, '-infinity', 1 where flags & 7 = 0
            union all
            select 'exploited', '-infinity', 1 where flags & 7 = 0 and flags & 512 <> 0) facts (type, time, findings),
        unnest(array[coalesce(repository_id, '00000000-0000-0000-0000-000000000000'),
                     'ffffffff-ffff-ffff-ffff-ffffffffffff']) scope
        where time is not null group by 1, 2, 3, 4, 5 having sum(states * findings) <> 0
    ), merged as materialized (
        select changed.*, addresses, coalesce(row_ids[1], gen_random_uuid()) as row_id,
               difference + coalesce(stored, 0) as total
        from changed
        cross join lateral (
            select array_agg(ctid) as addresses, array_agg(row_id) as row_ids, sum(findings) as stored
            from (select ctid, row_id, findings from overview_count
                  where tenant_id = changed.tenant_id and repository_id = changed.repository_id and type = changed.type
                    and time = changed.time and owner_set_id = changed.owner_set_id
                  order by row_id for update skip locked) unlocked) existing
    ), counted as (
        insert into overview_count (tenant_id, repository_id, owner_set_id, row_id, time, findings, type)
        select tenant_id, repository_id, owner_set_id, row_id, time, total, type from merged where total <> 0
        on conflict on constraint overview_count_pkey do update set findings = excluded.findings
    )
    select array(select unnest(case when total = 0 then addresses else addresses[2:] end) from merged) into obsolete;
    if cardinality(obsolete) > 0 then
        delete from overview_count where ctid = any(obsolete);
    end if;
end $$;

create function count_for_overview() returns trigger language plpgsql as $$
declare
    changes overview_states[];
begin
    if tg_op = 'DELETE' then
        -- A deleted tenant's counts go with it.
        if not exists (select from tenant where id = (select tenant_id from old_rows limit 1)) then
            return null;
        end if;
    else
        changes := array(
            select row(alike.*)::overview_states
            from (select tenant_id, repository_id, owner_set_id, flags, severity, time_of_id(finding_id), arrived_at,
                         due_at, fix_reopen_times, fix_due_dates, resolution_times, count(*)
                  from new_rows where flags & 128 <> 0 group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11) alike);
    end if;
    if tg_op <> 'INSERT' then
        changes := changes || array(
            select row(alike.*)::overview_states
            from (select tenant_id, repository_id, owner_set_id, flags, severity, time_of_id(finding_id), arrived_at,
                         due_at, fix_reopen_times, fix_due_dates, resolution_times, -count(*)
                  from old_rows where flags & 128 <> 0 group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11) alike);
    end if;
    if cardinality(changes) > 0 then
        perform add_overview_counts(changes);
    end if;
    return null;
end $$;

-- Row-level security binds this role too, so each tenant's rows are reached in turn.
do $$
declare
    each_tenant uuid;
begin
    for each_tenant in select id from tenant loop
        perform set_config('merlon.tenant', each_tenant::text, true);
        perform add_overview_counts(array_agg(row(alike.*)::overview_states))
        from (select tenant_id, repository_id, owner_set_id, flags, severity, time_of_id(finding_id), arrived_at,
                     due_at, fix_reopen_times, fix_due_dates, resolution_times, count(*)
              from finding_state where tenant_id = each_tenant and flags & 128 <> 0
              group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11) alike
        group by hashtext(coalesce(repository_id::text, '')) & 15;
    end loop;
    perform set_config('merlon.tenant', '', true);
end $$;

create trigger overview_inserted after insert on finding_state referencing new table as new_rows
    for each statement execute function count_for_overview();
create trigger overview_updated after update on finding_state referencing old table as old_rows new table as new_rows
    for each statement execute function count_for_overview();
create trigger overview_deleted after delete on finding_state referencing old table as old_rows
    for each statement execute function count_for_overview();
