#!/bin/bash
# Does what Slurm's health check leaves undone. It follows a finding closely until that is sure or gone, and asks DCGM
# often, which tells of an error for half a minute at most. It also runs the checks that Slurm does not: while the
# controller is away, where an admin has set a HealthCheckProgram, or where slurm.conf is older than the checks.
# shellcheck source=../health/rounds.sh
. /var/lib/drover/kit/health/rounds.sh
log_as health

OVERDUE_SECONDS=75 FOLLOW_SECONDS=10
followed_at=0

checks_before_jobs() {
    local line
    [[ -e slurmd/spool/conf-cache/slurm.conf ]] || return
    while read -r line; do
        [[ $line != "Prolog=$HEALTH_KIT/"* ]] || return 0
    done <slurmd/spool/conf-cache/slurm.conf
    return 1
}

follow() {
    local check due=() quick=''
    checks_before_jobs || quick=${QUICK_CHECKS[*]}
    replace "$HEALTH/in-place-of-prolog" ${quick:+yes}
    for check in "${CHECKS[@]}"; do
        if [[ -s $HEALTH/found/$check || " $quick " == *" $check "* ]] || { [[ $check == dcgm ]] && has_dcgm; }; then
            due+=("$check")
        fi
    done
    [[ ! ${due[*]} && ! -e $HEALTH/held && -e $HEALTH/ran ]] || detach part_round "${due[@]}"
}

while nap 2; do
    is_ready || continue
    read_now
    began_at=$((now - OVERDUE_SECONDS))
    [[ ! -s $HEALTH/began-at ]] || read -r began_at <"$HEALTH/began-at"
    if ((now - began_at >= OVERDUE_SECONDS)); then
        detach full_round
    elif ((now - followed_at >= FOLLOW_SECONDS)); then
        followed_at=$now
        follow
    fi
done
