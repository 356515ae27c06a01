#!/bin/bash
# Starts slurmctld, and keeps users' jobs off the workers that have yet to pass their test.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/reservation.sh
. kit/reservation.sh
# shellcheck source=../kit/slurmctld.sh
. kit/slurmctld.sh

PLUGSTACK=/etc/slurm/plugstack.conf

install_configuration() {
    local file
    [[ -d $STATE/slurmctld ]] || install -d -m 700 -o slurm -g slurm "$STATE/slurmctld"
    # slurmctld hands Debian's plugstack.conf to the workers, and logs errors for its wildcard. It overlooks an indented
    # line, and the loader of plugins does not.
    [[ ! -e $PLUGSTACK ]] || edit_in_place "$PLUGSTACK" 's/^include .*[*]/ &/'
    for file in slurm.conf gres.conf cgroup.conf topology.conf; do
        differs "$file" "/etc/slurm/$file" || continue
        [[ ! -e $STATE/enabled/slurmctld ]] || : >"$STATE/outdated/configuration"
        put "$file" "/etc/slurm/$file"
    done
}

# Fills `names`, and `commands` with what makes those workers known. Each `create` takes 0.2 s on Slurm 22.05, so equal
# machines share one and get their features afterwards. But only a `create` makes partitions look at features again, so
# the last worker has one of its own.
plan_creation() {
    local name definition known hardware last=() updates=()
    local -A groups=()
    known=$(scontrol --future --oneliner show nodes)
    while read -r name definition; do
        names+=("$name")
        if ((${#names[@]} == $1)); then
            [[ $known == *"NodeName=$name "* ]] || last=("create NodeName=$name State=FUTURE $definition")
            continue
        fi
        hardware=${definition% Features=*}
        [[ $known == *"NodeName=$name "* ]] || groups[$hardware]+=,$name
        updates+=("update NodeName=$name AvailableFeatures=${definition##*=} ActiveFeatures=${definition##*=}")
    done <new-workers
    for hardware in "${!groups[@]}"; do
        commands+=("create NodeName=${groups[$hardware]#,} State=FUTURE $hardware")
    done
    commands+=("${updates[@]}" "${last[@]}")
}

# Slurm would go on with the address and hardware of the machine that a new worker had before. It deletes no node that
# is reserved or still has a job, so the reservation keeps only the others.
forget_replaced_workers() {
    local name known replaced='' others=''
    [[ -e $STATE/known-hosts ]] && differs hosts "$STATE/known-hosts" || return 0
    known=$(scontrol --future --oneliner show nodes)
    while read -r name _; do
        [[ $known == *"NodeName=$name "* ]] || continue
        grep -qxF "$(grep " $name$" hosts)" "$STATE/known-hosts" && others+=,$name || replaced+=,$name
    done <new-workers
    [[ $replaced ]] || return 0
    scontrol update "NodeName=${replaced#,}" State=DOWN Reason=replaced || true
    if [[ $others ]]; then
        scontrol update "ReservationName=$RESERVATION" "Nodes=${others#,}" || true
    else
        wait_until 30 reservation_end || die "$complaint"
    fi
    wait_until 60 scontrol delete "NodeName=${replaced#,}" 2>complaint || die "$(tail -n 1 complaint)"
}

# A worker that simply registers is idle at once, and a waiting job would take it. So it is first made known as a
# future node, and reserved for root.
reserve_new_workers() {
    local names=() commands=() list
    plan_creation "$(wc -l <new-workers)"
    ((${#names[@]})) || return 0
    printf -v list '%s,' "${names[@]}"
    list="ReservationName=$RESERVATION Nodes=${list%,}"
    [[ ! -e $STATE/admitted ]] || rm "$STATE/admitted"
    if reservation_is_in "$(scontrol --oneliner show reservations)"; then
        commands+=("update $list")
    else
        commands+=("create $list Users=root StartTime=now Duration=UNLIMITED Flags=IGNORE_JOBS")
    fi
    printf '%s\n' "${commands[@]}" | scontrol >/dev/null || die "The new workers could not be reserved for their test"
}

require_room
install_configuration
service_ensure slurmctld
version=$(slurmctld -V)
echo "slurm: ${version##* }"
service_await mariadb 60 test -S /run/drover-mariadb/socket
service_await slurmdbd 60 is_listening 6819
service_await slurmctld 180 controller_is_open
if [[ -e $STATE/outdated/configuration ]]; then
    scontrol reconfigure
    service_await slurmctld 60 controller_answers
    rm "$STATE/outdated/configuration"
fi
forget_replaced_workers
put hosts "$STATE/known-hosts"
reserve_new_workers
