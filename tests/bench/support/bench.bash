# What every benchmark loads: the helpers of the HTTP tests, a console that runs the optimised build, and statistics.
set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=../../http/support/all.bash
. "$(dirname "${BASH_SOURCE[0]}")/../../http/support/all.bash"

rounds=${ROUNDS:-5}

start_bench_console() {
    trap remove_console EXIT
    DROVER_THROWAWAY='' start_console
}

# measure COMMAND...: the command prints milliseconds. Prints their median, least and most over all rounds.
measure() {
    local round times=()
    for ((round = 0; round < rounds; round++)); do
        times+=("$("$@")")
    done
    printf '%s\n' "${times[@]}" | sort -n | awk '{ time[NR] = $1 } END { print time[int((NR + 1) / 2)], time[1], time[NR] }'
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
