#!/bin/bash
# The first page of Jobs against squeue on the login node, with JOBS queued jobs; then the same page with ten times the
# queue and a hundred times as many finished jobs, loaded straight into Postgres.
# shellcheck source=support/bench.bash
. "$(dirname "$0")/support/bench.bash"
# shellcheck source=../http/support/jobs.bash
. "$(dirname "$0")/../http/support/jobs.bash"

jobs=${JOBS:-10000}
page=/projects/default/clusters/bench/jobs

# Timed on the node, so that the way there does not count.
squeue_ms() {
    # shellcheck disable=SC2016
    on_node bench login bash -c 'start=${EPOCHREALTIME/./}; squeue >/dev/null && echo $(((${EPOCHREALTIME/./} - start) / 1000))'
}

median_of() {
    measure "$@" | cut -d ' ' -f 1
}

drover_memory_mb() {
    local pid
    for pid in $(pgrep '^drover'); do
        grep -qszx "DROVER_HOME=$DROVER_HOME" "/proc/$pid/environ" || continue
        cat "/proc/$pid/smaps_rollup" || true
    done | awk '/^Pss:/ { kib += $2 } END { printf "%.0f\n", kib / 1024 }'
}

# load TABLE FIRST LAST STATE ENDED_AT
load() {
    sql "insert into $1 (cluster_id, id, number, name, user_name, partition, state, gpus, submitted_at, ended_at)
         select $(cluster_id bench), n, n, 'job ' || n, 'researcher' || n % 20, 'main', '$4', 1, now(), $5
         from generate_series($2, $3) n; analyze $1"
}

start_bench_console
create_cluster bench '{"workers": 1}'
sign_in
# shellcheck disable=SC2016
on_node bench login bash -c 'seq "$0" | xargs -P 4 -I N sbatch --quiet --hold --chdir=/shared --gpus=1 -J job-N --wrap true' "$jobs"
wait_for_answer /clusters/bench/jobs ".total == $jobs"
queue=$(median_of page_ms "$page")
report "First page of Jobs, $jobs queued" "$queue"
report 'squeue on the login node' "$(median_of squeue_ms)" "$queue" 'times the page (at least 10)'
echo "Memory of all drover processes: $(drover_memory_mb) MB PSS"

# From here on the collector must leave the tables alone.
on_node bench controller s6-svc -d /run/service/drover-slurmctld
load finished_jobs 1000001 $((1000000 + 10 * jobs)) COMPLETED "now() - n * interval '1 s'"
history=$(median_of page_ms "$page?view=history")
report "First page of the history, $((10 * jobs)) finished" "$history"
load live_jobs 1000001 $((1000000 + 9 * jobs)) PENDING null
load finished_jobs $((1000001 + 10 * jobs)) $((1000000 + 100 * jobs)) COMPLETED "now() - n * interval '1 s'"
report "First page of Jobs, $((10 * jobs)) queued" "$(median_of page_ms "$page")" "$queue" 'times a tenth of the rows (at most 3)'
report "First page of the history, $((100 * jobs)) finished" "$(median_of page_ms "$page?view=history")" "$history" \
    'times a tenth of the rows (at most 3)'
