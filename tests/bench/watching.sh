#!/bin/bash
# The processor time that the console takes to watch an idle cluster of 64 workers, with and without a viewer.
# shellcheck source=support/bench.bash
. "$(dirname "$0")/support/bench.bash"

seconds=${WATCH_SECONDS:-60}

# Of Drover, its ssh clients, Postgres and nginx, with the children that they have reaped.
ticks_used() {
    local pid
    for pid in $(console_pids); do
        cat "/proc/$pid/stat" 2>/dev/null || true
    done | awk '{ sub(/.*\) /, ""); ticks += $12 + $13 + $14 + $15 } END { print ticks }'
}

# watch_for LABEL COMMAND...: runs the command every five seconds.
watch_for() {
    local before start=$SECONDS
    before=$(ticks_used)
    while ((SECONDS < start + seconds)); do
        "${@:2}"
        sleep 5
    done
    say "$1: $(ratio $((100 * ($(ticks_used) - before))) $(($(getconf CLK_TCK) * (SECONDS - start))))% of one core (under 10%)"
}

all_have_reported() {
    api GET '/clusters/bench/nodes?limit=100'
    json --exit-status '[.items[] | select(.health == "Healthy")] | length >= 64' >/dev/null
}

start_bench_console
create_cluster bench '{"workers": 64}'
sign_in
wait_until 120 all_have_reported
watch_for 'Watching 64 idle workers, with the Nodes tab open' browse /projects/default/clusters/bench/nodes
sql 'delete from cluster_viewers'
watch_for 'Watching 64 idle workers, with nobody looking' true
