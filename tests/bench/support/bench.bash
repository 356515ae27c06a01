# What every benchmark loads: the helpers of the HTTP tests, a console that runs the optimised build, and statistics.
set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=../../support/all.bash
. "$(dirname "${BASH_SOURCE[0]}")/../../support/all.bash"
# shellcheck source=load.bash
. "$(dirname "${BASH_SOURCE[0]}")/load.bash"

rounds=${ROUNDS:-5}

start_bench_console() {
    trap remove_console EXIT
    DROVER_THROWAWAY='' DROVER_WEB_WORKERS=4 start_console
}

# measure COMMAND...: the command prints milliseconds. Prints their median, least and most over all rounds.
measure() {
    local round times=()
    for ((round = 0; round < rounds; round++)); do
        times+=("$("$@")")
    done
    printf '%s\n' "${times[@]}" | sort -n | awk '{ time[NR] = $1 } END { print time[int((NR + 1) / 2)], time[1], time[NR] }'
}

median_of() {
    measure "$@" | cut -d ' ' -f 1
}

ratio() {
    awk -v above="$1" -v below="$2" 'BEGIN { printf "%.2f", above / below }'
}

# The processes of the console's side: Drover's own, its ssh clients, Postgres and nginx.
console_pids() {
    local pid
    {
        for pid in $(pgrep '^(drover|ssh$)'); do
            ! grep -qszx "DROVER_HOME=$DROVER_HOME" "/proc/$pid/environ" || echo "$pid"
        done
        for pid in "$(service_pid postgres)" "$(service_pid nginx)"; do
            echo "$pid"
            pgrep --parent "$pid"
        done
    } | sort -u
}

# add_cluster_rows FIRST LAST WORKERS: running clusters bench-FIRST and so on, each with its meter and no nodes.
add_cluster_rows() {
    sql "with added as (
             insert into clusters (project_id, name, status, plan_id, image_id, workers, created_by, created_at)
             select 1, 'bench-' || n, 'running', (select id from plans where name = 'local-gpu8'),
                 (select min(id) from images), $3, 1, now()
             from generate_series($1, $2) n returning *)
         insert into meters (project_id, cluster_id, subject, plan_id, kind, nodes, price, prepaid, starts_at, posted_until,
             follows, confirmed)
         select 1, a.id, a.name, plan_id, 'on-demand', workers, hourly_price, 0, now(), now(), false, true
         from added a join plans p on p.id = a.plan_id;
         analyze"
}

# page_ms PATH: the median of 21 requests.
page_ms() {
    local requests=() i
    for ((i = 0; i < 21; i++)); do
        requests+=(--output /dev/null "$URL$1")
    done
    curl --silent --fail --fail-early --noproxy '*' --cookie "$CONSOLE/first.cookies" --write-out '%{time_total}\n' \
        "${requests[@]}" | sort -n | awk 'NR == 11 { printf "%.2f\n", $1 * 1000 }'
}

# report LABEL MS [BASELINE_MS WORDS]
report() {
    awk -v label="$1" -v ms="$2" -v baseline="${3:-}" -v words="${4:-}" \
        'BEGIN { printf "%-44s %8.2f ms", label, ms; if (baseline) printf "  %.1f %s", ms / baseline, words; print "" }'
}
