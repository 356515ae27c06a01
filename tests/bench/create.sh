#!/bin/bash
# From the submit of a local-gpu8 cluster until the API says Running, with the image built.
#
#   WORKERS   the sizes ("2 16 64")
#   BASELINE  a command to compare with. `$BASELINE up N` brings up a cluster of N workers and prints the milliseconds
#             that it took on its last line; `$BASELINE down` removes it.
# shellcheck source=support/bench.bash
. "$(dirname "$0")/support/bench.bash"

# Polls with nothing but curl, to take little from the cores that are being measured.
has_settled() {
    sleep 0.05
    [[ $(curl --silent --noproxy '*' --header "Authorization: Bearer $TOKEN" \
        "$URL/api/v1/projects/default/clusters/bench") =~ \"status\":\ ?\"(Running|Failed)\" ]]
}

time_drover() {
    local request start
    request=$(cluster_json bench "{\"workers\": $1}")
    start=$(date +%s%3N)
    api POST /clusters "$request"
    assert_code 202
    wait_until 600 has_settled
    echo $(($(date +%s%3N) - start))
    wait_for_status bench Running
    api DELETE /clusters/bench
    wait_for_operation "$(json .operation)"
}

time_baseline() {
    trap '$BASELINE down >&2' EXIT
    $BASELINE up "$1" | tail -n 1
}

start_bench_console
add_key laptop

say "Submit to Running, in milliseconds: the median of $rounds rounds (least to most), on $(nproc) cores"
for workers in ${WORKERS:-2 16 64}; do
    figures=$(measure time_drover "$workers")
    read -r median least most <<<"$figures"
    line=$(printf '%3d workers: %6d (%d to %d)' "$workers" "$median" "$least" "$most")
    if [[ ${BASELINE:-} ]]; then
        figures=$(measure time_baseline "$workers")
        read -r baseline least most <<<"$figures"
        line+="   baseline: $baseline ($least to $most)   ratio: $(ratio "$median" "$baseline") (at most 1.5)"
    fi
    say "$line"
done
