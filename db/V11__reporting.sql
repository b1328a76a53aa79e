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

-- The events that metrics read. A first import adds nothing to it.
create index on event (tenant_id, batch_id) include (finding_id)
    where type in ('new-fix', 'new-pull-request-fix') or reason = 'reopened';
