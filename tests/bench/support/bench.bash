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
