#!/usr/bin/env bats
# What `make test` runs of the fault suite: a few faults that SEED chooses. The tests build on each other.
load support/all

setup_file() {
    start_first_host
}

teardown_file() { remove_hosts; }
teardown() { show_work; }

export STEPS_TRIED=2
QUICK_SCENARIOS=(update-ssh-keys restart-login restart-workers members mount addresses firewall)
FAULTS=(crash_runner restart_postgres)

@test "every step of an operation is in a scenario that the whole suite runs" {
    local kind kinds
    # An action that only reuses steps is covered by the kinds that come before it with the same ones.
    kinds=$(drover operations | awk '{ kind = $1; $1 = "" } !seen[$0]++ { print kind }' | uniq)
    assert_contains "$kinds" create
    for kind in $kinds; do
        declare -F "scenario_$kind" >/dev/null || fail "support/scenarios.bash lacks scenario_$kind"
        grep -rqE --include '*.bats' --exclude sample.bats "scenario_$kind( |;|$)" "$checkout/tests/faults" ||
            fail "no file runs scenario_$kind"
    done
}

@test "a creation outlasts the runner's death" {
    echo "# note: the faults of SEED=$SEED" >&3
    scenario_create
    put_to_use
}

@test "a change outlasts a fault" {
    FAULT=${FAULTS[$(draw fault ${#FAULTS[@]})]} STEPS_TRIED=1 \
        "scenario_${QUICK_SCENARIOS[$(draw scenario ${#QUICK_SCENARIOS[@]})]}"
}

@test "a deletion outlasts the runner's death" {
    STEPS_TRIED=1 scenario_delete
}
