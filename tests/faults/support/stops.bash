# shellcheck disable=SC2154 # variables of the other support files
# Brings a fault to each step of an operation, at the points of stops.sql. The steps are those of `drover operations`.
#
#   SEED          decides how far into a step the fault comes, and what the sample tries
#   FAULT         the function that strikes (crash_runner)
#   STEPS_TRIED   if set, only so many steps of each operation, drawn by the seed
#   WHEN_WAITING  a command to run when the operation first waits

SEED=${SEED:-1}

# draw LABEL COUNT: a number below COUNT, always the same for one seed and label.
draw() {
    local digest
    digest=$(md5sum <<<"$SEED $1")
    echo $((16#${digest:0:8} % $2))
}

# count_fault FAULT WHERE
count_fault() {
    printf '%s\t%s\n' "$1" "$2" >>"${FAULT_LOG:-/dev/null}"
}

stop_at() {
    sql "insert into faults.stops values $(printf "('%s')\n" "$@" | paste -sd ,)"
}

go_on_from() {
    sql "delete from faults.stops where point = '$1'"
}

# next_event [STATE]: the point that `operation` is next held at, or the state that it ends in, or STATE.
next_event() {
    sql "set statement_timeout = '240s'; select faults.await($operation, '{succeeded,failed,cancelled${1:+,$1}}')"
}

await_stop() {
    assert_equal "$(next_event)" "$1"
}

# The faults. Each calls its arguments before the work goes on.
crash_runner() {
    kill_runner
    sql "set statement_timeout = '60s'; select faults.await_no_runner()" >/dev/null
    "$@"
    start_runner
}

restart_postgres() {
    crash_postgres
    resume_postgres
    "$@"
}

# steps_of KIND step|undo: those that this provider does. A cluster gets its first configuration in `slurm`, and has
# no scripts or members before that. Most have no packages or registries, whose steps are struck in their own kinds.
steps_of() {
    local unused=slurm
    [[ $1 != create ]] || unused='scripts|accounts|members'
    [[ $1 == @(install-packages|registries) ]] || unused+='|packages|registries|example'
    [[ ${LAB:-} ]] || unused+='|preflight|install|volumes'
    [[ ${LAB:-} || $1 != replace-controller ]] || unused+='|wait'
    drover operations | awk -v kind="$1" -v part="$2" -v unused="^($unused)$" '$1 == kind && $2 == part && $3 !~ unused { print $3 }'
}

# Sets `armed`.
arm() {
    local step steps
    steps=$(steps_of "$1" "$2")
    [[ $steps ]] || fail "drover operations lists no $2 of $1"
    if [[ ${STEPS_TRIED:-} ]]; then
        steps=$(for step in $steps; do echo "$(draw "$1 $step" 1000000) $step"; done | sort -n | head -n "$STEPS_TRIED" | cut -d ' ' -f 2)
    fi
    armed=("$1 - finish")
    for step in $steps; do
        armed+=("$1 $step start" "$1 $step end")
    done
    stop_at "${armed[@]}"
}

# The stop at the step's end keeps a late fault inside the step.
strike_at() {
    local point=$1 fault=${FAULT:-crash_runner}
    if [[ $point == *' start' ]]; then
        go_on_from "$point"
        sleep "$((10 + $(draw "$point" 500)))e-3"
        "$fault" true
        point=${point% *}' middle'
    else
        "$fault" go_on_from "$point"
    fi
    count_fault "$fault" "$point"
}

# strike_to_the_end STATE
strike_to_the_end() {
    local event on_wait=${WHEN_WAITING:-}
    while true; do
        event=$(next_event ${on_wait:+waiting})
        case $event in
        waiting) $on_wait && on_wait='' ;;
        *' '*) strike_at "$event" ;;
        *) break ;;
        esac
    done
    assert_equal "$event" "$1"
    assert_equal "$(sql "select 'never reached: ' || point from faults.stops")" ''
}

# strike KIND COMMAND...: the command starts the operation and sets `operation`, which must succeed through all faults.
strike() {
    arm "$1" step
    "${@:2}"
    strike_to_the_end succeeded
}

ask_cancel() {
    api POST "/operations/$operation/cancel" '{}'
    assert_code 202
}

cancel_and_go_on() {
    ask_cancel
    go_on_from "$1"
}

# strike_undo KIND STEP|waiting COMMAND...: cancels it at the end of the step, or once it waits, and strikes the undoing.
strike_undo() {
    arm "$1" undo
    [[ $2 == waiting ]] || stop_at "$1 $2 end"
    "${@:3}"
    if [[ $2 == waiting ]]; then
        assert_equal "$(next_event waiting)" waiting
        ask_cancel
    else
        await_stop "$1 $2 end"
        crash_runner cancel_and_go_on "$1 $2 end"
    fi
    strike_to_the_end cancelled
}

# ask METHOD PATH [JSON]: below the cluster. Sets `operation`.
ask() {
    api "$1" "/clusters/lab$2" "${@:3}"
    assert_code 202
    operation=$(json .operation)
}

retry_operation() {
    api POST "/operations/$operation/retry" '{}'
    assert_code 202
    operation=$(json .operation)
}
