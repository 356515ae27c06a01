#!/bin/bash
# Runs the cluster's lifecycle script, unless it has already succeeded on this node.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/follow.sh
. kit/follow.sh

folder=$STATE/lifecycle
log=$LOGS/lifecycle.log
limit=$(<limit)

# shellcheck disable=SC2317 # `follow` calls it
run_script() {
    local facts=("DROVER_CLUSTER=$(<cluster)" "DROVER_NODE=$(<node)" "DROVER_ROLES=$(<roles)" "DROVER_STEP=$DROVER_STEP")
    # apt refuses to work after an attempt that was stopped inside dpkg.
    if compgen -G '/var/lib/dpkg/updates/[0-9]*' >/dev/null; then
        DEBIAN_FRONTEND=noninteractive timeout 300 dpkg --force-confold --configure --pending || true
    fi
    exec env --ignore-environment --chdir=/root "${facts[@]}" PATH="$PATH" HOME=/root USER=root LOGNAME=root LANG=C.UTF-8 \
        DEBIAN_FRONTEND=noninteractive PYTHONUNBUFFERED=1 \
        setsid --wait timeout --kill-after=10 $((limit - (SECONDS - started))) "$folder/script"
}

if ! differs mark "$folder/succeeded"; then
    echo "The lifecycle script has already succeeded on this node."
    exit
fi

read -r interpreter _ < <(head -n 1 lifecycle | cut -c 3-)
[[ -x $interpreter ]] || die "Line 1 of the lifecycle script names $interpreter, which this node does not have"
install -d -m 700 "$folder"
install -m 700 lifecycle "$folder/script"
install -m 600 /dev/null "$log"

status=0
started=$SECONDS
follow "$log" run_script || status=$?
if ((status == 0)); then
    put mark "$folder/succeeded"
    sync "$folder/succeeded" "$folder"
fi
rm -f "$folder/script"
((status != 0)) || exit 0

((SECONDS - started < limit)) || die "The lifecycle script was stopped at its time limit of $limit seconds"
echo "The lifecycle script exited with code $status"
# The console reads these codes as faults of the connection or of the step itself.
case $status in
120 | 121 | 124 | 255) exit 1 ;;
*) exit "$status" ;;
esac
