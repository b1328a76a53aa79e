-- Whether the server downloads advisories, EPSS and KEV. It counts only while MERLON_INTEL_DOWNLOAD is not set.
create table intel_download (
    is_only_row boolean primary key default true check (is_only_row),
    is_on       boolean not null default false
);
insert into intel_download default values;
