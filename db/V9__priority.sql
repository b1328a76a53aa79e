-- Threat intelligence is the same for every tenant.
create table epss (
    cve        text primary key,
    score      real not null,
    percentile real not null
);

create table kev (
    cve      text primary key,
    added_on date
);

-- What counted when the score was last worked out.
alter table standing
    add threat           text,
    add network_exposure text,
    add criticality      text;

-- The gravest thing that is known of the CVEs named in a text: 'KEV' or the lower bound of a band of EPSS, then a space
-- and the CVE. A band changes far less often than a score, so most findings are not rewritten each day.
create function threat_of(ids text) returns table (threat text)
    language sql stable parallel safe rows 1
begin atomic
    select band || ' ' || id
    from (select distinct found[1] as id from regexp_matches(ids, 'CVE-[0-9]{4}-[0-9]+', 'g') found) named,
         lateral (select coalesce(
             (select 'KEV' from kev where cve = id),
             (select case when score >= real '0.5' then '0.5' when score >= real '0.1' then '0.1'
                          when score >= real '0.01' then '0.01' end
              from epss where cve = id)) as band offset 0) known
    where band is not null
    order by band collate "C" desc, id limit 1;
end;

create function epss_points(threat text) returns integer
    language sql immutable parallel safe
    return case split_part(threat, ' ', 1) when '0.5' then 20 when '0.1' then 10 when '0.01' then 5 else 0 end;

create function exposure_points(exposure text) returns integer
    language sql immutable parallel safe
    return case exposure when 'INTERNET_FACING' then 10 else 0 end;

create function criticality_points(criticality text) returns integer
    language sql immutable parallel safe
    return case criticality when 'CRITICAL' then 10 when 'HIGH' then 5 when 'LOW' then -5 else 0 end;

-- Only what is known to be exploited scores 90 or more. Points above 80 count a fifth, so they still set the order.
create function score_of(points integer, threat text) returns integer
    language sql immutable parallel safe
    return case when threat like 'KEV %' then least(90 + points / 10, 100)
                when points > 80 then least(80 + (points - 80) / 5, 89)
                else greatest(points, 0) end;
