-- A decision that its maker could take alone only because the finding was below the policy's allowlistApprovalFrom. Each
-- column has that severity's rank. The decision does not count on a branch where the finding has reached it.
alter table allowlist add valid_below smallint;
alter table finding
    add severity_override_valid_below smallint,
    add priority_override_valid_below smallint;

-- The admin or service account who was given the link to pass on. Null for the operator's links and for mailed ones.
alter table one_time_link add issuer_id uuid;

-- True while the user is deactivated only because their groups at the provider give no role.
alter table credential add has_lost_role boolean not null default false;

alter table webhook
    -- Empty for the whole tenant. A deleted team stays in the list, so that the webhook does not widen.
    add team_ids      uuid[] not null default '{}',
    -- The position up to which the log had nothing more for those teams.
    add skipped_until bigint not null default 0;
