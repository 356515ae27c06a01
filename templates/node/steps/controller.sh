#!/bin/bash
# Starts slurmctld, gives it a record for each worker, and keeps users' jobs off those that have yet to pass their test.
# `workers` has a line for each worker that is being set up: NAME new|joined ADDRESS DEFINITION.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/reservation.sh
. kit/reservation.sh
# shellcheck source=../kit/queued-memory.sh
. kit/queued-memory.sh
# shellcheck source=../kit/slurmctld.sh
. kit/slurmctld.sh
# shellcheck source=../kit/workers.sh
. kit/workers.sh

PLUGSTACK=/etc/slurm/plugstack.conf
declare -A records=() definitions=()
all=() new=() lost=() absent=() arriving=() updates=()

# Slurm 22.05 remembers the flags of the last line of gres.conf that it has read, also across a reconfigure, and its
# daemons exit at a GPU with other flags. A line for another resource, which it otherwise ignores, makes it forget them.
bridge_gres_flags() {
    local bridge='Name=forget-flags Flags=no_gpu_env' present=/etc/slurm/gres.conf
    [[ -e $STATE/enabled/slurmctld ]] && grep -qs Name=gpu "$present" || return 0
    grep -q nvidia_gpu_env "$present" && { [[ ! -e $STATE/outdated/configuration ]] || ! grep -qx "$bridge" "$present"; } && return
    ! is_before_24 slurmctld || sed -i "1a $bridge" gres.conf
}

install_configuration() {
    local file
    [[ -d $STATE/slurmctld ]] || install -d -m 700 -o slurm -g slurm "$STATE/slurmctld"
    # slurmctld hands Debian's plugstack.conf to the workers, and logs errors for its wildcard. It overlooks an indented
    # line, and the loader of plugins does not.
    [[ ! -e $PLUGSTACK ]] || edit_in_place "$PLUGSTACK" 's/^include .*[*]/ &/'
    put_plugin_scripts
    bridge_gres_flags
    for file in slurm.conf gres.conf cgroup.conf topology.conf; do
        put_conf "$file" "/etc/slurm/$file"
    done
}

read_records() {
    local lines line name
    lines=$(records_of nodes) || no_answer
    while read -r line; do
        name=${line%% *}
        [[ ! $name ]] || records[${name#*=}]=$line
    done <<<"$lines"
}

# gpus_in RECORD|DEFINITION: without the sockets that Slurm may add, and in an order of their own.
gpus_in() {
    local value
    setting_in "$1" Gres
    sed 's/([^)]*)//g; s/,/\n/g' <<<"${value,,}" | sort
}

# fits RECORD DEFINITION: machines of one model differ a little in memory, and a definition leaves room for that.
fits() {
    local value key recorded
    [[ $(gpus_in "$1") == "$(gpus_in "$2")" ]] || return 1
    for key in CPUs CoresPerSocket ThreadsPerCore RealMemory; do
        setting_in "$1" "${key/CPUs/CPUTot}"
        recorded=$value
        setting_in "$2" "$key"
        [[ ! $value || $value == "$recorded" ]] || { [[ $key == RealMemory ]] && (((value - recorded) ** 2 <= (recorded / 100) ** 2)); } ||
            return 1
    done
}

# keep_gpus NODES DEFINITION: Slurm saves a node's GPUs only once it has registered or been updated, so a reconfigure
# or a crash before that would leave a new record without any.
keep_gpus() {
    local value
    setting_in "$2" Gres
    [[ ! $value ]] || updates+=("update NodeName=$1 Gres=$value")
}

# Only a new record can have other hardware. Jobs know a node by its name, and the reconfigure that follows points them
# at the new record. Partitions drop a node that is deleted, and are given it again.
renew_record() {
    local value partitions record remains definition=${definitions[$1]} commands=()
    setting_in "${records[$1]}" AvailableFeatures
    commands=("create NodeName=$1 State=FUTURE ${definition% Features=*} Features=${value:-${definition##*=}}")
    partitions=$(records_of partitions) || no_answer
    while read -r record; do
        follows_its_nodes "$record" || ! remains_of "$record" "$1" ||
            commands+=("update ${record%% *} Nodes=$(with_commas "${remains[@]}" "$1")")
    done <<<"$partitions"
    : >"$STATE/outdated/configuration"
    lend_stand_in "$1" "${definition% Features=*}"
    wait_until 30 delete_record "$1" 2>complaint || die "$(tail -n 1 complaint)"
    printf '%s\n' "${commands[@]}" | scontrol >/dev/null || die "Slurm did not take $1 with its new hardware"
    keep_gpus "$1" "$definition"
}

# A worker that has joined is lost if somebody has deleted its record. It is tested like a new one.
sort_workers() {
    local name age address definition
    while read -r name age address definition; do
        all+=("$name")
        definitions[$name]=$definition
        [[ $age == new || ${records[$name]:- State=FUTURE} == *' State=FUTURE'* ]] || continue
        new+=("$name")
        [[ $age == new ]] || lost+=("$name")
        [[ ${records[$name]:- State=FUTURE} != *' State=FUTURE'* ]] || arriving+=("$name")
        [[ ${records[$name]:-} ]] || { absent+=("$name") && continue; }
        rm -f "$PARKED/$name"
        fits "${records[$name]}" "$definition" || renew_record "$name"
        updates+=("update NodeName=$name NodeAddr=$address")
    done <workers
}

# A worker that simply registers is idle at once, and a waiting job would take it. So it is first made known as a future
# node. Each `create` takes 0.2 s on Slurm 22.05, so equal machines share one and get their features afterwards.
create_records() {
    local name hardware features creations=()
    local -A groups=()
    # Slurm takes a deleted node off its switch, and puts a new record on one only when it reads topology.conf.
    ((${#absent[@]} == 0)) || ! grep -q '^SwitchName=' topology.conf || : >"$STATE/outdated/configuration"
    for name in "${absent[@]}"; do
        hardware=${definitions[$name]% Features=*} features=${definitions[$name]##*=}
        groups[$hardware]+=,$name
        updates+=("update NodeName=$name AvailableFeatures=$features ActiveFeatures=$features")
    done
    for hardware in "${!groups[@]}"; do
        creations+=("create NodeName=${groups[$hardware]#,} State=FUTURE $hardware")
        keep_gpus "${groups[$hardware]#,}" "$hardware"
    done
    ((${#updates[@]} == 0)) || printf '%s\n' "${creations[@]}" "${updates[@]}" | scontrol >/dev/null ||
        die "Slurm did not take the new workers"
}

# As maintenance, it may overlap any other reservation, and the test job may run inside any other.
reserve_new_workers() {
    local reservation=("ReservationName=$RESERVATION" "Nodes=$(with_commas "${new[@]}")")
    ((${#new[@]})) || return 0
    [[ ! -e $STATE/admitted ]] || rm "$STATE/admitted"
    if reservation_is_in "$(records_of reservations)"; then
        scontrol update "${reservation[@]}" Flags=MAINT,IGNORE_JOBS
    else
        scontrol create "${reservation[@]}" Users=root StartTime=now Duration=UNLIMITED Flags=MAINT,IGNORE_JOBS
    fi >/dev/null || die "The new workers could not be reserved for their test"
}

require_room
install_kit
install_configuration
service_ensure slurmctld
version=$(slurmctld -V)
echo "slurm: ${version##* }"
service_await mariadb 60 test -S /run/drover-mariadb/socket
service_await slurmdbd 60 is_listening 6819
service_await slurmctld 180 controller_is_open
deny_on_limit
read_records
sort_workers
create_records
relieve_stand_ins
keep_queued_memory slurm.conf
reconfigure_if_owed slurm.conf || die "slurmctld did not take its configuration"
service_await slurmctld 60 controller_answers
pin_partitions || no_answer
# One that has kept its record is where root has left it. Only Reconfigure puts that back.
[[ -e is-reconfigure ]] || all=("${arriving[@]}")
rejoin_partitions "$(with_commas "${arriving[@]}")" "${all[@]}"
sweep_parked
reserve_new_workers
((${#lost[@]} == 0)) || echo "lost: ${lost[*]}"
