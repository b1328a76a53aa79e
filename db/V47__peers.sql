-- A project of Dependency-Track's API: one version of a repository.
create table peer_project (
    tenant_id      uuid    not null references tenant on delete cascade,
    id             uuid    not null,
    -- Its UUID on the server that it was migrated from.
    former_id      uuid,
    repository_id  uuid    not null,
    -- The name that CI jobs use. It still finds the repository after that is renamed.
    name           text    not null,
    name_key       text    not null,
    version        text    not null,
    -- Empty for the default branch.
    branch         text    not null,
    is_latest      boolean not null default false,
    -- The packages in its last BOM.
    components     integer not null default 0,
    -- Whether nothing had checked any of those against advisories when the BOM was uploaded.
    was_unchecked  boolean not null default false,
    last_import_at timestamptz,
    primary key (tenant_id, id),
    unique (tenant_id, repository_id, version),
    unique (tenant_id, former_id),
    foreign key (tenant_id, repository_id) references repository on delete cascade
);
create index on peer_project (tenant_id, name_key);
call enable_tenant_rls('peer_project');

-- A product, an engagement or a test of DefectDojo's API, which numbers them. A product's row has an empty engagement, and
-- an engagement's row has an empty scan type.
create table peer_context (
    tenant_id       uuid    not null references tenant on delete cascade,
    id              integer not null,
    -- Its id on the server that it was migrated from. Engagements and tests are numbered separately there.
    former_id       integer,
    repository_id   uuid    not null,
    -- The product's name in lower case. It still finds the repository after that is renamed.
    name_key        text    not null,
    engagement      text    not null,
    scan_type       text    not null,
    title           text    not null,
    -- The branch_tag of a test's last upload, or empty.
    branch          text    not null default '',
    -- Whether a test shares its streams with the like tests of the product's other engagements.
    is_product_wide boolean not null default false,
    primary key (tenant_id, id),
    unique (tenant_id, repository_id, engagement, scan_type, title),
    foreign key (tenant_id, repository_id) references repository on delete cascade
);
create index on peer_context (tenant_id, name_key);
create index on peer_context (tenant_id, former_id) where former_id is not null;
call enable_tenant_rls('peer_context');
