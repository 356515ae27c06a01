#!/bin/bash
# Each range of the Monitoring tab against the list page, for 64 workers of 8 GPUs whose samples fill every tier. The
# rows are loaded straight into Postgres, and no node runs.
# shellcheck source=support/bench.bash
. "$(dirname "$0")/support/bench.bash"

start_bench_console
sign_in
add_cluster_rows 1 25 64
sql "insert into nodes (cluster_id, name, is_worker) select 1, 'worker-' || n, true from generate_series(1, 64) n;
     insert into samples
     select 1, node, at, step, 1, 1, r * 100, r * 80, 30 + r * 40, 35 + r * 40, r * 700, r * 50, r * 9, 64, 0, r * 512, 512
     from sample_tiers, generate_series(date_bin(step * interval '1 s', now() - kept, 'epoch'), now(), step * interval '1 s') at,
         generate_series(0, 64) node, lateral (select random() + 0 * node + 0 * extract(epoch from at)::float) _ (r)
     order by at, node;
     analyze"

list=$(page_ms /projects/default/clusters)
report 'The list page, 25 clusters' "$list"
for range in 1h 6h 24h 7d 30d; do
    for node in '' worker-7; do
        report "Monitoring, $range, ${node:-the whole cluster}" \
            "$(page_ms "/projects/default/clusters/bench-1/monitoring?range=$range&node=$node")" "$list" 'times the list (under 10)'
    done
done
say "Storage with every tier full: $(sql "select pg_total_relation_size('samples') / 512 / 1024") KiB for each GPU"
