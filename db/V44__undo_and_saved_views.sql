-- Everything that people have decided about a finding, apart from comments and tickets. Advisories without a decision are
-- left out, so a scan that adds one changes nothing here. The time zone is fixed so that every node writes the same text.
create function decisions_of(wanted uuid) returns jsonb language sql stable set timezone = 'UTC' as $$
    select to_jsonb(own) || jsonb_build_object(
        'allowlists', (select coalesce(jsonb_agg(to_jsonb(allowlist) order by created_at, id), '[]')
                       from allowlist where finding_id = wanted),
        'advisories', (select coalesce(jsonb_agg(jsonb_strip_nulls(to_jsonb(decided)) order by number), '[]')
                       from (select number, allowlist_id, allowlisted_severity, allowlisted_exploited, extended_due_at,
                                    is_severity_overridden, is_priority_overridden,
                                    vex_statement_ids, vex_excluded_refs, vex_overruled_ids
                             from finding_advisory
                             where finding_id = wanted
                               and (is_severity_overridden or is_priority_overridden
                                    or num_nonnulls(allowlist_id, extended_due_at, vex_statement_ids, vex_overruled_ids) > 0)) decided))
    from (select severity_override, priority_override, user_notes, assignee, suppression_refused, extended_due_at,
                 severity_override_valid_below, priority_override_valid_below
          from finding where id = wanted) own
$$;

-- What an action replaced, for each finding that it changed. A row goes when it is undone, or after two days.
create table decision_undo (
    tenant_id  uuid        not null references tenant on delete cascade,
    undo_id    uuid        not null,
    finding_id uuid        not null,
    actor_id   uuid        not null,
    created_at timestamptz not null,
    -- decisions_of before the action.
    replaced   text        not null,
    -- The MD5 of decisions_of after it. If that is no longer current, someone has decided since.
    result_md5 text,
    -- The latest import of any stream that reported the finding then.
    import_id  uuid,
    primary key (tenant_id, undo_id, finding_id)
);
call enable_tenant_rls('decision_undo');

-- A filter of the findings screen that a user has named.
create table saved_view (
    tenant_id uuid not null,
    id        uuid not null,
    user_id   uuid not null,
    name      text not null,
    -- The query of the screen's URL.
    query     text not null,
    primary key (tenant_id, id),
    unique (tenant_id, user_id, name),
    foreign key (tenant_id, user_id) references app_user on delete cascade
);
call enable_tenant_rls('saved_view');
