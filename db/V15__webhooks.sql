-- A webhook is a place in the event log. Nothing is queued for it: what lies beyond that place is still to deliver.
create table webhook (
    tenant_id         uuid        not null references tenant on delete cascade,
    id                uuid        not null,
    url               text        not null,
    -- Empty for every type.
    event_types       text[]      not null,
    sealed_secret     bytea       not null,
    created_at        timestamptz not null,
    -- The id of the last event delivered, or at first one beyond all that the log then held.
    after_event       text        not null,
    -- Counts the turns at delivering, so that a node whose turn has run out can tell.
    turn              bigint      not null,
    -- The end of a turn, or of the pause after a failure. A job is due then.
    not_before        timestamptz,
    failures          integer     not null,
    is_disabled       boolean     not null,
    last_delivered_at timestamptz,
    last_error        text,
    last_error_at     timestamptz,
    primary key (tenant_id, id)
);
call seal_by_tenant('webhook');

-- Whichever transaction writes events also stores a job for each webhook that wants them.
create function wake_webhooks() returns trigger language plpgsql as $$
begin
    perform store_job('deliver-webhook', tenant_id, id::text) from webhook
    where tenant_id = new.tenant_id and not is_disabled and (event_types = '{}' or event_types && new.types);
    return null;
end $$;

create trigger wake_webhooks after insert on event_batch for each row execute function wake_webhooks();
