-- How far the tables below have followed the findings. It is written under the turn that all of them share.
create table manager_position (
    tenant_id   uuid primary key references tenant on delete cascade,
    -- That of a batch of events up to which all were followed. A short pass that writes nothing else leaves it.
    position    bigint not null,
    -- No open finding passes its SLA before this time, under the SLAs with this digest.
    next_breach timestamptz,
    slas        text
);
call seal_by_tenant('manager_position');

create table campaign (
    tenant_id        uuid    not null references tenant on delete cascade,
    id               uuid    not null,
    is_active        boolean not null,
    -- Its criteria look at the score, which can change without an event.
    selects_by_score boolean not null,
    -- JSON, read whole.
    definition       text    not null,
    primary key (tenant_id, id)
);
call seal_by_tenant('campaign');

-- A finding in a campaign, with a copy of what progress counts, so that counting is one range of this table.
-- It has no foreign key, whose check would be most of the cost of filling a large campaign.
create table campaign_member (
    tenant_id             uuid        not null,
    campaign_id           uuid        not null,
    finding_id            uuid        not null,
    repository_id         uuid,
    ownership             uuid,
    discovered_at         timestamptz not null,
    joined_at             timestamptz not null,
    updated_at            timestamptz not null,
    in_progress_at        timestamptz,
    resolved_at           timestamptz,
    is_allowlisted        boolean     not null,
    has_open_ticket       boolean     not null,
    has_open_pull_request boolean     not null,
    kind                  text        not null,
    -- The nil UUID stands for no team.
    team_ids              uuid[]      not null,
    primary key (tenant_id, campaign_id, finding_id)
);
call seal_by_tenant('campaign_member');

-- One team's part of a campaign: the members that have its id.
create table action_item (
    tenant_id   uuid        not null,
    id          uuid        not null,
    campaign_id uuid        not null,
    team_id     uuid        not null,
    created_at  timestamptz not null,
    updated_at  timestamptz not null,
    resolved_at timestamptz,
    primary key (tenant_id, id),
    unique (tenant_id, campaign_id, team_id),
    foreign key (tenant_id, campaign_id) references campaign on delete cascade
);
call seal_by_tenant('action_item');

-- One pass over a campaign's open members, in the order of their ids.
create table campaign_run (
    tenant_id     uuid        not null,
    id            uuid        not null,
    campaign_id   uuid        not null,
    action        text        not null,
    -- JSON, read whole.
    terms         text        not null,
    requested_by  uuid        not null,
    after_finding uuid        not null default '00000000-0000-0000-0000-000000000000',
    findings      bigint      not null,
    queued        bigint      not null default 0,
    skipped       bigint      not null default 0,
    created_at    timestamptz not null,
    finished_at   timestamptz,
    primary key (tenant_id, id),
    foreign key (tenant_id, campaign_id) references campaign on delete cascade
);
create index on campaign_run (tenant_id, campaign_id, id);
call seal_by_tenant('campaign_run');

create table escalation (
    tenant_id             uuid        not null,
    id                    uuid        not null,
    finding_id            uuid        not null,
    created_at            timestamptz not null,
    updated_at            timestamptz not null,
    resolved_at           timestamptz,
    -- How the finding stood when last followed.
    finding_is_resolved   boolean     not null,
    -- Not by a person, so it opens again if the finding returns.
    resolved_with_finding boolean     not null,
    causes                text[]      not null,
    reasoning             text        not null,
    primary key (tenant_id, id),
    unique (tenant_id, finding_id)
);
call seal_by_tenant('escalation');

-- The few findings that are escalated at once. Queries repeat the condition, and so read only these.
create index on standing (tenant_id, finding_id)
    where is_shown and not is_resolved and network_exposure = 'INTERNET_FACING' and (is_verified or threat like 'KEV %');

create table investigation (
    tenant_id  uuid not null references tenant on delete cascade,
    id         uuid not null,
    -- Derived from what is looked for, so that the same question is stored once.
    question   uuid not null,
    -- JSON, read whole.
    definition text not null,
    primary key (tenant_id, id),
    unique (tenant_id, question)
);
call seal_by_tenant('investigation');

-- An affected package version that a finding has or had. A finding forgets its earlier versions, and this does not.
create table investigation_hit (
    tenant_id        uuid    not null,
    investigation_id uuid    not null,
    finding_id       uuid    not null,
    -- Derived from the package and its version.
    key              uuid    not null,
    is_current       boolean not null,
    -- JSON, read whole.
    facts            text    not null,
    primary key (tenant_id, investigation_id, finding_id, key),
    foreign key (tenant_id, investigation_id) references investigation on delete cascade
);
call seal_by_tenant('investigation_hit');

create table strategy_revision (
    tenant_id  uuid        not null references tenant on delete cascade,
    revision   integer     not null,
    id         uuid        not null,
    created_at timestamptz not null,
    -- JSON, read whole.
    quarters   text        not null,
    primary key (tenant_id, revision)
);
call seal_by_tenant('strategy_revision');

create function manager_has_work() returns boolean
    language sql stable parallel safe
    return exists (select from campaign) or exists (select from investigation) or exists (select from sla)
        or exists (select from escalation)
        or exists (select from standing where is_shown and not is_resolved and network_exposure = 'INTERNET_FACING'
                                          and (is_verified or threat like 'KEV %'));

create function wake_manager_for_news() returns trigger language plpgsql as $$
begin
    if current_tenant() is not null and manager_has_work() then
        perform store_job('follow-for-manager', current_tenant(), '');
    end if;
    return null;
end $$;

create function wake_manager_for_score() returns trigger language plpgsql as $$
begin
    if current_tenant() is not null and exists (select from campaign where is_active and selects_by_score) then
        perform store_job('follow-for-manager', current_tenant(), coalesce(new.repository_id::text, 'none'));
    end if;
    return null;
end $$;

create trigger wake_manager after insert on event_batch for each row execute function wake_manager_for_news();
create trigger wake_manager after insert or update or delete on sla for each row execute function wake_manager_for_news();

-- A finding whose priority label stays the same makes no event of these two changes.
create trigger wake_manager_for_exposure after update on standing for each row
    when (new.network_exposure = 'INTERNET_FACING' and (new.is_verified or new.threat like 'KEV %')
          and (old.network_exposure, old.is_verified, old.threat)
              is distinct from (new.network_exposure, new.is_verified, new.threat))
    execute function wake_manager_for_news();
create trigger wake_manager_for_score after update on standing for each row
    when (new.is_shown and new.priority_score > old.priority_score and new.priority_label = old.priority_label)
    execute function wake_manager_for_score();
