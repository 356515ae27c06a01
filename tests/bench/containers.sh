#!/bin/bash
# What a cached image adds to a member's step, inside one allocation.
# shellcheck disable=SC2154 # `checkout` is from common.sh
# shellcheck source=support/bench.bash
. "$(dirname "$0")/support/bench.bash"
# shellcheck source=../support/members.bash
. "$(dirname "$0")/../support/members.bash"

MEMBERS_CLUSTER=bench

# step_ms SRUN_OPTIONS: timed on the login node.
step_ms() {
    # shellcheck disable=SC2016
    as_member researcher1 'start=${EPOCHREALTIME/./};' "srun --jobid=$job $1 sleep 0" '&& echo $(((${EPOCHREALTIME/./} - start) / 1000))'
}

start_bench_console
create_cluster bench '{"workers": 1}'
on_login bench 'bash -s /shared/tiny.tar' <"$checkout/tests/support/make-image.sh"
apply POST /containers '{"name": "tiny", "source": "/shared/tiny.tar"}'
add_member researcher1
job=$(as_member researcher1 'salloc --no-shell --ntasks=8 2>&1' | grep -oP 'Granted job allocation \K[0-9]+')
for tasks in 1 8; do
    plain=$(median_of step_ms "--ntasks=$tasks")
    report "A step of $tasks tasks" "$plain"
    report '  with --container-image' "$(median_of step_ms "--ntasks=$tasks --container-image=tiny")" "$plain" 'times that (under 1 s more)'
done
