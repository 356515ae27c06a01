#!/usr/bin/env bats
# Judges every saved report here again. To add one that an operator has sent, and then read what it is expected to say:
#   build/drover doctor --report tests/reports/NAME.report >tests/reports/NAME.verdict
# shellcheck disable=SC2154 # `checkout` is from common.sh
bats_require_minimum_version 1.5.0
load ../support/all

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export DROVER_HOME=$PWD/no-console
    bare=$BATS_TEST_DIRNAME/stand-in-bare-hgx-h100.report
}

doctor() {
    "$checkout/build/drover" doctor "$@"
}

# rows NAME REPORT: one tool's own output.
rows() {
    sed -n "s/^$1|//p" "$2"
}

@test "every report gets the verdict beside it, and the exit code that goes with it" {
    local report
    for report in "$BATS_TEST_DIRNAME"/*.report; do
        run doctor --report "$report"
        diff -u "${report%.report}.verdict" - <<<"$output"
        assert_equal "$status" "$(grep -c '^Not ready: ' <<<"$output")"
    done
}

@test "a worker's own reader finds every MIG slice that a report lists" {
    local report found tried=0
    for report in "$BATS_TEST_DIRNAME"/*.report; do
        grep -q '^mig_caps|' "$report" || continue
        found=$(awk -f "$checkout/templates/node/kit/slices.awk" part=minors <(rows minors "$report") \
            part=caps <(rows mig_caps "$report") part=modes <(rows smi_modes "$report") \
            part=table <(rows smi_table "$report") part=listed <(rows smi_list "$report"))
        assert_equal "$(grep -o 'MIG-[0-9-]*' <<<"$found")" "$(rows smi_list "$report" | grep -o 'MIG-[0-9-]*')"
        tried=$((tried + 1))
    done
    ((tried > 0))
}

@test "a report that Windows or a mail program has saved gives the same verdict" {
    { printf '\xef\xbb\xbf' && sed '1d; s/$/ \r/' "$bare"; } >marked
    iconv -t UTF-16 "$bare" >wide
    { echo 'Here is our server:' && cat "$bare" && echo 'Regards'; } >mailed
    local file
    for file in marked wide mailed; do
        doctor --report "$file" | diff -u "${bare%.report}.verdict" -
    done
}

@test "a report is judged against another plan and image, from the shipped catalog or a file" {
    run -1 doctor --report "$bare" --image v3-slurm24.11-debian13
    assert_contains "$output" 'has no NVIDIA driver, and the image v3-slurm24.11-debian13 brings none'
    run -1 doctor --report "$bare" --image v3-slurm26.05-debian14
    assert_contains "$output" 'runs trixie, but the image v3-slurm26.05-debian14 needs forky'
    sed 's/trixie/forky/' "$bare" >testing
    run -0 doctor --report testing --image v3-slurm26.05-debian14 --plan service

    echo '{"plans": [{"name": "big", "cpus": 256, "memory_mib": 1024, "gpus": 16}, {"name": "odd", "cpus": "many"}]}' >ours.json
    run -1 doctor --report "$bare" --catalog ours.json --plan big
    assert_contains "$output" 'has 224 of the 256 CPUs that the plan big promises'
    assert_contains "$output" 'has 8 of the 16 GPUs'
    run -3 doctor --report "$bare" --catalog ours.json --plan odd
    assert_contains "$output" 'ours.json: cpus:'
    run -3 doctor --report "$bare" --plan big
    assert_contains "$output" 'The shipped catalog has no plan'
}

@test "what is no whole report is refused, with the cause" {
    head -n -3 "$bare" >short
    sed 's/^drover_report: 1/drover_report: 2/' "$bare" >newer
    cat "$bare" "$bare" >twice
    head -c 1048577 /dev/zero >large
    : >empty
    local case
    for case in 'short:cut short' 'newer:format 2' 'twice:several reports' 'empty:not a report' large:large missing:missing; do
        run -3 doctor --report "${case%%:*}"
        assert_contains "$output" "${case#*:}"
    done
}

@test "a wrong command line is told from a server that is not ready" {
    run -2 doctor --machine
    run -2 doctor --machine a --report "$bare"
    run -2 doctor --report "$bare" --save copy
    run -2 doctor --machine '-oProxyCommand=x'
    assert_contains "$output" 'An address is a host name or an IP address'
    run -2 doctor --machine host:70000
    assert_contains "$output" 'A port is a number'
}
