-- Credit, charges and reserved capacity. Money is in ten-thousandths of the currency's unit.

create table billing_settings (
    only_row boolean primary key default true check (only_row),
    currency text not null
);
insert into billing_settings (currency) values ('USD');

create table private_clusters (
    id bigint generated always as identity primary key,
    project_id bigint not null references projects,
    plan_id bigint not null references plans,
    name text not null,
    nodes integer not null check (nodes > 0),
    hourly_price bigint not null check (hourly_price >= 0), -- of one node
    created_at timestamptz not null,
    ends_at timestamptz,
    released boolean not null default false -- it has ended, and its nodes are back in the inventory
);
create unique index private_clusters_by_name on private_clusters (project_id, name) where not released;

alter table clusters add private_cluster_id bigint references private_clusters;
create index on clusters (private_cluster_id) where private_cluster_id is not null;

create or replace view plan_inventory as
    select plan_id, greatest(0, nodes - (
        select coalesce(sum(workers), 0) from clusters c
        where c.plan_id = capacity.plan_id and c.status not in ('terminated', 'deleted')
            and not exists (select from private_clusters r where r.id = c.private_cluster_id and not r.released)
    ) - (
        select coalesce(sum(r.nodes), 0) from private_clusters r where r.plan_id = capacity.plan_id and not r.released
    )) as free_nodes
    from plan_capacity capacity;

-- A stretch of time for which a cluster or a reservation has one size and one price. Any change starts another.
create table meters (
    id bigint generated always as identity primary key,
    project_id bigint not null references projects,
    cluster_id bigint references clusters,
    private_cluster_id bigint references private_clusters,
    subject text not null,
    plan_id bigint not null references plans,
    kind text not null check (kind in ('on-demand', 'committed', 'private-cluster', 'reservation')),
    nodes integer not null check (nodes > 0),
    price bigint not null check (price >= 0), -- of one node for an hour, before any savings
    rate bigint not null generated always as -- what an hour adds to the bill
        (case when kind in ('on-demand', 'reservation') then nodes * price else 0 end) stored,
    term_months integer,
    prepaid bigint not null, -- a term's whole charge
    starts_at timestamptz not null,
    ends_at timestamptz,
    -- The On-Demand stretch after a term or a reservation. It is stored ahead, so that no runner need be up to start it.
    follows boolean not null,
    confirmed boolean not null, -- false until creation succeeds, and so for ever where it fails
    stopped boolean not null default false, -- cut short, as opposed to running out
    posted_until timestamptz not null,
    check (num_nonnulls(cluster_id, private_cluster_id) = 1),
    check (starts_at <= posted_until and posted_until <= ends_at)
);
create index on meters (cluster_id);
create index on meters (private_cluster_id);
create index meters_unsettled on meters (project_id) where posted_until is distinct from ends_at;

create table ledger (
    id bigint generated always as identity primary key,
    project_id bigint not null references projects,
    kind text not null check (kind in ('grant', 'correction', 'on-demand', 'committed', 'reservation')),
    amount bigint not null check (amount % 100 = 0), -- whole cents; a charge is negative
    meter_id bigint references meters,
    starts_at timestamptz not null, -- decides the month
    ends_at timestamptz,
    note text,
    actor text,
    unique (meter_id, starts_at)
);
create index on ledger (project_id, starts_at);

create function refuse_ledger_change() returns trigger language plpgsql as $$
begin
    raise 'The ledger is append-only. Add a correction.';
end $$;
create trigger append_only before update or delete or truncate on ledger execute function refuse_ledger_change();

-- All that the meter's cluster or reservation has cost by the hour, up to a time within the meter, to the nearest cent.
-- Every charge is the difference of two such totals, so rounding never adds up.
create function meter_total(meter meters, upto timestamptz) returns bigint language sql stable as $$
    select div(sum(rate * extract(epoch from length)) + 3600 * 50, 3600 * 100) * 100 from (
        select meter.rate, greatest(meter.starts_at, least(upto, meter.ends_at)) - meter.starts_at
        union all
        select rate, ends_at - starts_at from meters
        where (cluster_id = meter.cluster_id or private_cluster_id = meter.private_cluster_id)
            and id < meter.id and confirmed
    ) stretches (rate, length)
$$;

-- The charges that the ledger still lacks: one for each meter and day in UTC. That of a day under way is not complete.
create function charges_due(project bigint, upto timestamptz)
returns table (kind text, amount bigint, meter_id bigint, starts_at timestamptz, ends_at timestamptz, complete boolean)
language sql stable as $$
    select m.kind, meter_total(m, since) - meter_total(m, till), m.id, since, till,
        till = day + interval '24 hours' or till is not distinct from m.ends_at
    from meters m,
        generate_series(date_trunc('day', m.posted_until, 'UTC'), least(upto, m.ends_at), interval '24 hours') day,
        greatest(day, m.posted_until) since,
        least(day + interval '24 hours', upto, m.ends_at) till
    where m.project_id = project and m.posted_until is distinct from m.ends_at and m.confirmed and m.rate > 0
        and since < till
$$;

-- The ledger as it would be if all were posted up to that time. What is not posted has no id.
create function ledger_at(project bigint, upto timestamptz)
returns table (id bigint, kind text, amount bigint, meter_id bigint, starts_at timestamptz, ends_at timestamptz,
    note text, actor text)
language sql stable as $$
    select id, kind, amount, meter_id, starts_at, ends_at, note, actor from ledger where project_id = project
    union all
    select null, kind, amount, meter_id, starts_at, ends_at, null, null from charges_due(project, upto) where amount <> 0
$$;

-- What a meter keeps from other use: its next hours, counted from the start of the one under way. A cluster that is
-- being created keeps just what its submit needed.
create function meter_hold(meter meters, moment timestamptz, span interval) returns bigint language sql stable as $$
    select case
        when meter.stopped or meter.starts_at >= moment + span then 0
        when not meter.confirmed then
            meter.prepaid + meter_total(meter, meter.starts_at + span) - meter_total(meter, meter.starts_at)
        else meter_total(meter, date_bin('1 hour', greatest(moment, meter.starts_at), meter.starts_at) + span)
            - meter_total(meter, greatest(moment, meter.posted_until))
    end
$$;
