#!/bin/bash
# The signed-in list page under load, with 1,000 and then 10,000 running clusters that are all being charged. The rows
# are loaded straight into Postgres, and no node runs.
# shellcheck source=support/bench.bash
. "$(dirname "$0")/support/bench.bash"

page=/projects/default/clusters

start_bench_console
sign_in
add_cluster_rows 1 1000 4
rate=$(page_rate $page)
report_share 'List page, 1,000 clusters' "$rate" "$(static_rate $page)" 5
read -r _ requests errors < <(load "$URL$page" 256 10)
say "At 256 connections: $errors errors in $requests requests (none allowed)"
add_cluster_rows 1001 10000 4
report_slowdown 'List page, 10,000 clusters' "$(page_rate $page)" "$rate"
