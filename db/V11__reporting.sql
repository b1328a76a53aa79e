-- What is loaded in the tables epss and kev, which is the same for every tenant.
create table intel_source (
    name           text primary key,
    -- As the file states them; empty where it does not.
    edition        text    not null default '',
    published_at   timestamptz,
    entries        integer not null default 0,
    loaded_at      timestamptz,
    -- Why the last download failed, until a file is loaded.
    download_error text
);
insert into intel_source (name) values ('epss'), ('kev');

-- The id of a finding, and of a batch of events, starts with the millisecond of its making. So a span of time is a range
-- of an index, and a standing tells its finding's age by itself.
create function time_of_id(id uuid) returns timestamptz
    language sql immutable parallel safe
    return to_timestamp(('x' || encode(substr(uuid_send(id), 1, 6), 'hex'))::bit(48)::bigint / float8 '1000');

create function first_id_at(moment timestamptz) returns uuid
    language sql immutable parallel safe
    return rpad(lpad(to_hex(greatest(ceil(extract(epoch from moment - timestamptz 'epoch') * 1000), 0)::bigint), 12, '0'),
                32, '0')::uuid;

-- Counts of the standings that lists show, kept by the triggers below. The nil UUID stands for no ownership. A stream has
-- one subject, so these rows too are written only under their subject's lock, and no two writers wait for each other.
create table tally (
    tenant_id      uuid     not null,
    stream_id      uuid     not null,
    repository_id  uuid,
    ownership      uuid     not null,
    findings       integer  not null,
    flags          smallint not null,
    severity       smallint not null,
    kind           text     not null,
    priority_label text     not null,
    primary key (tenant_id, stream_id, ownership, flags, severity, kind, priority_label)
);
create index on tally (tenant_id, repository_id);
call seal_by_tenant('tally');

-- The same standings by what movements_of tells of them. All that one import finds or fixes has one time.
create table movement (
    tenant_id      uuid        not null,
    stream_id      uuid        not null,
    repository_id  uuid,
    ownership      uuid        not null,
    time           timestamptz not null,
    open_for       interval    not null,
    findings       integer     not null,
    severity       smallint    not null,
    type           text        not null,
    kind           text        not null,
    priority_label text        not null,
    primary key (tenant_id, time, stream_id, ownership, severity, type, open_for, kind, priority_label)
);
call seal_by_tenant('movement');

-- A standing's history. It starts as 'open' or, once it is resolved, as 'found'. Then come 'fixed' and 'reopened' in turn.
create function movements_of(born timestamptz, is_resolved boolean, turns timestamptz[])
    returns table ("time" timestamptz, type text, open_for interval)
    language sql immutable parallel safe rows 2
begin atomic
    select born, case when is_resolved then 'found' else 'open' end, interval '0'
    union all
    select turn, case when n % 2 = 1 then 'fixed' else 'reopened' end,
           case when n % 2 = 1 then turn - coalesce(turns[n - 1], born) else interval '0' end
    from unnest(turns) with ordinality numbered (turn, n);
end;

-- Standings that are alike in all that is counted.
create type cohort as (
    tenant_id uuid, stream_id uuid, repository_id uuid, ownership uuid, flags smallint, severity smallint, kind text,
    priority_label text, born timestamptz, is_resolved boolean, turns timestamptz[], findings bigint);

create function count_standings() returns trigger language plpgsql as $$
declare
    nobody  constant uuid := '00000000-0000-0000-0000-000000000000';
    changes cohort[];
    emptied tid[];
begin
    if tg_op = 'DELETE' then
        -- A deleted tenant's counts go with it.
        if not exists (select from tenant where id = (select tenant_id from old_rows limit 1)) then
            return null;
        end if;
    else
        changes := array(
            select row(tenant_id, stream_id, repository_id, coalesce(ownership, nobody), flags, severity, kind,
                       priority_label, time_of_id(finding_id), is_resolved, turns, count(*))::cohort
            from new_rows where is_shown
            group by tenant_id, stream_id, repository_id, ownership, flags, severity, kind, priority_label,
                     time_of_id(finding_id), is_resolved, turns);
    end if;
    if tg_op <> 'INSERT' then
        changes := changes || array(
            select row(tenant_id, stream_id, repository_id, coalesce(ownership, nobody), flags, severity, kind,
                       priority_label, time_of_id(finding_id), is_resolved, turns, -count(*))::cohort
            from old_rows where is_shown
            group by tenant_id, stream_id, repository_id, ownership, flags, severity, kind, priority_label,
                     time_of_id(finding_id), is_resolved, turns);
    end if;
    if cardinality(changes) = 0 then
        return null;
    end if;

    with counted as (
        insert into tally (tenant_id, stream_id, repository_id, ownership, flags, severity, kind, priority_label, findings)
        select tenant_id, stream_id, repository_id, ownership, flags, severity, kind, priority_label, sum(findings)
        from unnest(changes) group by 1, 2, 3, 4, 5, 6, 7, 8 having sum(findings) <> 0
        on conflict on constraint tally_pkey do update set findings = tally.findings + excluded.findings
        returning ctid as place, findings)
    select array_agg(place) into emptied from counted where findings = 0;
    if emptied is not null then
        delete from tally where ctid = any(emptied);
    end if;

    with counted as (
        insert into movement (tenant_id, stream_id, repository_id, ownership, severity, kind, priority_label, time, type,
                              open_for, findings)
        select tenant_id, stream_id, repository_id, ownership, severity, kind, priority_label, time, type, open_for,
               sum(findings)
        from unnest(changes), movements_of(born, is_resolved, turns)
        group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 having sum(findings) <> 0
        on conflict on constraint movement_pkey do update set findings = movement.findings + excluded.findings
        returning ctid as place, findings)
    select array_agg(place) into emptied from counted where findings = 0;
    if emptied is not null then
        delete from movement where ctid = any(emptied);
    end if;
    return null;
end $$;

create trigger count_inserted after insert on standing referencing new table as new_rows
    for each statement execute function count_standings();
create trigger count_updated after update on standing referencing old table as old_rows new table as new_rows
    for each statement execute function count_standings();
create trigger count_deleted after delete on standing referencing old table as old_rows
    for each statement execute function count_standings();
