#!/bin/bash
# The Jobs tab with JOBS jobs in a real queue: against squeue on the login node, under load, and the memory that Drover
# holds over REQUESTS requests. Then with ten times the queue and a hundred times as many finished jobs, loaded straight
# into Postgres.
# shellcheck source=support/bench.bash
. "$(dirname "$0")/support/bench.bash"
# shellcheck source=../support/jobs.bash
. "$(dirname "$0")/../support/jobs.bash"

jobs=${JOBS:-10000}
page=/projects/default/clusters/bench/jobs

# Timed on the node, so that the way there does not count.
squeue_ms() {
    # shellcheck disable=SC2016
    on_node bench login bash -c 'start=${EPOCHREALTIME/./}; squeue >/dev/null && echo $(((${EPOCHREALTIME/./} - start) / 1000))'
}

drover_memory_mb() {
    local pid
    for pid in $(console_pids); do
        ! grep -qs '^drover' "/proc/$pid/comm" || cat "/proc/$pid/smaps_rollup" 2>/dev/null || true
    done | awk '/^Pss:/ { kib += $2 } END { printf "%.1f\n", kib / 1024 }'
}

# Prints the memory after each fifth of the requests, which go to the Jobs tab and the list in turn.
memory_under_load() {
    local fifth path requests sent=0
    for fifth in 1 2 3 4 5; do
        while ((sent < fifth * ${REQUESTS:-500000} / 5)); do
            for path in "$page" /projects/default/clusters; do
                read -r _ requests _ < <(load "$URL$path" 16 2)
                sent=$((sent + requests))
            done
        done
        say "  after $sent requests: $(drover_memory_mb) MB"
    done
}

# add_job_rows TABLE FIRST LAST STATE ENDED_AT
add_job_rows() {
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
rate=$(page_rate "$page")
report_share "Jobs tab, $jobs queued" "$rate" "$(static_rate "$page")" 2
say "Memory of all drover processes: $(drover_memory_mb) MB PSS (under 50)"
memory_under_load

# From here on the collector must leave the tables alone.
on_node bench controller s6-svc -d /run/service/drover-slurmctld
add_job_rows finished_jobs 1000001 $((1000000 + 10 * jobs)) COMPLETED "now() - n * interval '1 s'"
history=$(page_rate "$page?view=history")
add_job_rows live_jobs 1000001 $((1000000 + 9 * jobs)) PENDING null
add_job_rows finished_jobs $((1000001 + 10 * jobs)) $((1000000 + 100 * jobs)) COMPLETED "now() - n * interval '1 s'"
report_slowdown "Jobs tab, $((10 * jobs)) queued" "$(page_rate "$page")" "$rate"
report_slowdown "History, $((100 * jobs)) finished" "$(page_rate "$page?view=history")" "$history"
