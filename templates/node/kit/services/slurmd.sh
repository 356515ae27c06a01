#!/bin/bash
# shellcheck source=../common.sh
. /var/lib/drover/kit/common.sh
# shellcheck source=../volumes.sh
. /var/lib/drover/kit/volumes.sh
log_as slurmd

name=$(<slurmd/name)
controller=$(<slurmd/controller)

is_registered() {
    record=$(scontrol show node "$name") && [[ $record =~ SlurmdStartTime=([0-9T:-]+) ]] &&
        (($(date -d "${BASH_REMATCH[1]}" +%s) >= started))
}

# Slurm keeps a node down after a boot that it did not ask for. ReturnToService=2 would mend that, but would also revive
# nodes that a person set down; so the node takes back just this one reason, which Slurm never puts over a person's.
return_after_boot() {
    wait_while_serving 120 is_registered 2>/dev/null
    [[ $record != *'Reason=Node unexpectedly rebooted'* ]] || scontrol update "NodeName=$name" State=RESUME
}

controller_is_reachable() {
    (exec 3<>"/dev/tcp/$controller/6817") 2>/dev/null
}

wait_until 300 test -S /run/munge/munge.socket.2 || die "munge is not running"
wait_until 300 volumes_are_mounted || die "The volume at $missing is not mounted"
[[ ! -e cluster ]] || make_gpu_devices
# For kit/container.py. crun mounts the terminal of `srun --pty` on /dev/console, which a local node lacks.
install -d -m 1777 /run/drover/containers
[[ -e /dev/console ]] || : >/dev/console
started=$EPOCHSECONDS
if [[ -e slurmd/has-run ]]; then
    # Without its controller slurmd would try for a while and then sleep for longer.
    wait_until 300 controller_is_reachable || die "The controller does not answer"
    return_after_boot &
fi
: >slurmd/has-run
exec slurmd -D -Z -N "$name" --conf-server "$controller" --conf "$(<slurmd/definition)"
