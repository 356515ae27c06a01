#!/bin/bash
# Finds how a worker's GPUs are sliced. `minors` names the GPUs that count.
# Lines of the form "name: value" are read by the console.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/drain.sh
. kit/drain.sh

KEPT_REASON=$STATE/slurmd/kept-reason
name=$(<name)
described=$(cat "$STATE/slurmd/slices" 2>/dev/null) || true

# report LAYOUT: also what an earlier try has done, of which the console may not have heard.
report() {
    echo "slices: ${1:-none}"
    [[ ! -e $STATE/enabled/slurmd ]] || return 0
    echo 'slurmd: stopped'
    [[ ! -s $KEPT_REASON ]] || echo "kept: $(<"$KEPT_REASON")"
}

keep_described() {
    echo "Slurm keeps the earlier description of its GPUs, as $*"
    report "$described"
    exit 0
}

is_vacant() {
    local jobs
    jobs=$(queue --nodelist="$name" --states="$HOLDING,COMPLETING" --format=%i) || keep_described "the controller does not answer"
    [[ ! $jobs ]]
}

# Other GPUs need a new record in Slurm, which would end the jobs of the old one. So it is done only on a worker that has
# none, and that can get none until it has been tested again.
take_out_of_service() {
    local -x SLURM_CONF_SERVER
    local busy="jobs run there. Drain it, and run Reconfigure Cluster once they have ended"
    SLURM_CONF_SERVER=$(<"$STATE/slurmd/controller")
    is_vacant || keep_described "$busy"
    read_nodes
    if [[ -v reasons[$name] ]]; then
        { ! is_held_by_person "$name" || echo "${reasons[$name]}"; } >"$KEPT_REASON"
        drain "$name" "$UNTESTED"
        is_vacant || { resume "$name" "$UNTESTED" && keep_described "$busy"; }
    fi
    rm -f "$STATE/enabled/slurmd"
    supervisor_stop slurmd
}

mkdir -p "$STATE/slurmd"
# Slices that turn up later are then noticed, also if nvidia-smi fails now.
[[ -e is-joined ]] || : >>"$STATE/slurmd/slices"
put minors "$STATE/slurmd/minors"
if ! bash kit/slices.sh layout >found 2>complaint; then
    # Other checks speak of a driver that does not work.
    grep -q MIG complaint || keep_described "$(<complaint)"
    [[ ! -e is-joined ]] || ! is_listening 6818 || keep_described "$(<complaint)"
    die "$(tail -n 1 complaint)"
fi
layout=$(<found)
if [[ $layout != "$described" ]]; then
    [[ ! -e $STATE/slurmd/has-run ]] || take_out_of_service
    bash kit/slices.sh unlink
elif [[ $layout && -e $STATE/enabled/slurmd && $(bash kit/slices.sh report) == *$'\nchanged\n'* ]]; then
    # The same slices have been made again. slurmd learns their UUIDs at its start.
    : >"$STATE/outdated/slurmd"
fi
printf %s "$layout" >layout
put layout "$STATE/slurmd/slices"
report "$layout"
