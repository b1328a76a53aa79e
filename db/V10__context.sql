-- The paths that a repository had, in lower case, the latest first and one a line. Tags and catalogs may still use them.
alter table repository add former_names text not null default '';

-- A repository's Backstage catalog-info.yaml.
create table catalog_file (
    tenant_id     uuid        not null,
    repository_id uuid        not null,
    updated_at    timestamptz not null,
    -- False where a token that is limited to repositories sent it. It then cannot speak for other repositories.
    is_trusted    boolean     not null,
    content       text        not null,
    -- JSON: what was read from it.
    descriptor    text        not null,
    primary key (tenant_id, repository_id),
    foreign key (tenant_id, repository_id) references repository on delete cascade
);
call seal_by_tenant('catalog_file');

create table application (
    tenant_id      uuid    not null references tenant on delete cascade,
    id             uuid    not null,
    -- A deleted application stays while its source does, so that a rebuild does not bring it back.
    is_deleted     boolean not null,
    -- JSON, read whole: what was derived, and what people edited. The other columns follow from it.
    document       text    not null,
    name_key       text    not null,
    repository_ids uuid[]  not null,
    team_ids       uuid[]  not null,
    -- The owners that catalogs and tags name, and the teams that those meant when findings were last routed.
    owners         text[]  not null,
    owners_meant   text    not null,
    primary key (tenant_id, id)
);
create index on application (tenant_id, name_key);
call seal_by_tenant('application');

-- What leads to an application: a repository's id, an image, a host, an account, or the value of a tag.
create table application_link (
    tenant_id      uuid not null,
    application_id uuid not null,
    type           text not null,
    name           text not null,
    primary key (tenant_id, type, name, application_id)
);
create index on application_link (tenant_id, application_id);
call seal_by_tenant('application_link');
