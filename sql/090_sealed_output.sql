-- What scripts print may hold secrets, so it is sealed like the scripts.

insert into unsealed_columns values
    ('step_outputs.sealed_output'), ('operations.sealed_error'), ('slurm_versions.sealed_note'), ('log_lines.sealed_text');

-- Null where nothing was printed.
alter table step_outputs rename output to sealed_output;
alter table step_outputs alter sealed_output drop not null;
update step_outputs set sealed_output = null where sealed_output = '';
alter table running_scripts drop output, add sealed_output text;

alter table slurm_versions rename note to sealed_note;

-- `error` is for everyone. Where the cause quotes a node, it ends before the cause, and the whole is sealed.
alter table operations add sealed_error text;

create function pg_temp.without_quote(text) returns text language sql immutable
    return regexp_replace($1, '("[^"]+" failed on [^:]+): .*', '\1');

update operations set sealed_error = error, error = pg_temp.without_quote(error)
where error <> pg_temp.without_quote(error);

update alerts set summary = pg_temp.without_quote(summary) where signal = 'operation_failed';

update alert_deliveries set message = jsonb_set(message, '{alerts}', (
    select jsonb_agg(alert || jsonb_build_object('summary', pg_temp.without_quote(alert ->> 'summary')) order by place)
    from jsonb_array_elements(message -> 'alerts') with ordinality told (alert, place)))
where message ->> 'signal' = 'operation_failed' and message -> 'alerts' <> '[]';

drop function pg_temp.without_quote;

-- slurmd logs what a failed prolog or epilog printed: from " output:" up to its next entry.
alter table log_lines add sealed_text text;

with numbered as (
    select node_id, number, text, count(*) filter (where text ~ '^\[[0-9-]{10}T[0-9:]{8}\.[0-9]{3}\] ')
        over (partition by node_id order by number) as entry
    from log_lines where name = 'slurmd'),
judged as (
    select node_id, number, first_value(text) over entry ~ '(rc:|signal )[0-9]+ output:' as is_quoted,
        row_number() over entry = 1 as is_first
    from numbered window entry as (partition by node_id, entry order by number))
update log_lines l set sealed_text = text,
    text = case when is_first then substring(text from '^.*? output:') || ' ' else '' end || '[for admins]'
from judged j where l.node_id = j.node_id and l.name = 'slurmd' and l.number = j.number and is_quoted;
