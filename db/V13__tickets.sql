-- A finding's one ticket, from the moment it is asked for. What the finding shows of it is in finding.follow_up.
create table ticket (
    tenant_id     uuid        not null references tenant on delete cascade,
    id            uuid        not null,
    finding_id    uuid        not null,
    kind          text        not null,
    repository_id uuid,
    title         text        not null,
    -- The JSON of what was asked for.
    request       text        not null,
    campaign_id   text,
    requested_by  uuid,
    provider      text        not null,
    project       text,
    state         text        not null check (state in ('PENDING', 'FAILED', 'OPEN', 'CLOSED')),
    -- A connector made it, and keeps it.
    is_attached   boolean     not null,
    -- The JSON of the ticket as the API shows it, and as the tracker at base_url knows it.
    link          text,
    in_tracker    text,
    base_url      text,
    -- Written into the ticket's text, so that one whose answer was lost can be found.
    marker        uuid        not null,
    marked_at     timestamptz not null,
    -- Set while a call may have made the ticket in this project, or may yet make it until this time.
    doubt_project text,
    doubt_until   timestamptz,
    comment       text,
    -- The state that a comment has announced, until the ticket is known to be in it.
    announced     text,
    -- Counts the turns at calling the tracker, so that a node whose turn has run out can tell.
    turn          bigint      not null,
    is_held       boolean     not null,
    -- The end of a turn, or of a pause that the tracker asked for.
    not_before    timestamptz,
    -- Set while there is work to do. Whoever sets it stores a job for that time.
    due_at        timestamptz,
    failures      integer     not null,
    last_error    text,
    created_at    timestamptz not null,
    updated_at    timestamptz not null,
    primary key (tenant_id, id),
    unique (tenant_id, finding_id)
);
create index on ticket (tenant_id, due_at) where due_at is not null;
create index on ticket (tenant_id, campaign_id, id) where campaign_id is not null;
call seal_by_tenant('ticket');

-- Whichever transaction writes events also stores a job that holds the tickets against that batch. A ticket that is being
-- committed just now has an event of its own, so it is not missed.
create function wake_tickets() returns trigger language plpgsql as $$
begin
    perform store_job('follow-findings', new.tenant_id, new.id::text)
    where new.types <> '{new-branch-summary}' and exists (select from ticket where tenant_id = new.tenant_id);
    return null;
end $$;

create trigger wake_tickets after insert on event_batch for each row execute function wake_tickets();
