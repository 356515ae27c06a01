# shellcheck shell=bash
# Keeping partitions as they really are. Slurm ends every job of a partition that it loses, and root makes and changes
# partitions with scontrol. So Slurm's own state is the authority: slurm.conf has ReconfigFlags=KeepPartInfo, slurmctld
# starts with -R, and a change to Drover's partitions is merged into what is there.
# shellcheck source=slurm.sh
. "${BASH_SOURCE[0]%/*}/slurm.sh"

SLURM_CONF_FILE=/etc/slurm/slurm.conf
APPLIED=$STATE/partitions/applied # Drover's lines, as Slurm last got them
TRIED=$STATE/partitions/tried     # those that it may have got since, from a step that was cut short
UNSAVED=$STATE/partitions/unsaved
CLOSED=$STATE/partitions/closed # a file for each partition that is to go, with the state that it had

# own_lines CONF: a line that somebody added by hand does not have this order.
own_lines() {
    grep -sE '^PartitionName=\S+ State=\S+ Nodes=\S+ Default=' "$1" || true
}

# Slurm's saved state lacks a partition's memory, GPU defaults and billing, and a node's weight. These are the commands
# that put them back.
list_unsaved() {
    { records_of partitions && records_of nodes; } | awk '
        /^NodeName=/ && match($0, / Weight=[0-9]+/) && substr($0, RSTART, RLENGTH) != " Weight=1" {
            print "update " $1 substr($0, RSTART, RLENGTH)
        }
        /^PartitionName=/ {
            kept = ""
            for (i = 2; i <= NF; i++)
                if ($i ~ /^((Def|Max)MemPer(CPU|Node)|JobDefaults|TRESBillingWeights)=/ && $i !~ /=(UNLIMITED|\(null\))$/)
                    kept = kept " " $i
            if (kept) print "update " $1 kept
        }'
}

# restore_unsaved COMMANDS: what has been deleted since is no fault.
restore_unsaved() {
    [[ ! $1 ]] || scontrol <<<"$1" >/dev/null || true
}

# While a reconfigure is owed, Slurm may have just lost them.
note_unsaved() {
    local commands
    [[ $* == anyway || ! -e $STATE/outdated/configuration ]] || return 0
    commands=$(list_unsaved) && mkdir -p "${UNSAVED%/*}" && printf '%s' "$commands" >"$UNSAVED.new" || return
    put "$UNSAVED.new" "$UNSAVED"
}

# slurmctld keeps its port while it reads, so on the controller a closed one means that it has died of the file.
has_read_conf() {
    if [[ -e $STATE/enabled/slurmctld ]] && ! is_listening 6817; then
        status=1
    else
        [[ $(scontrol ping 2>&1) == *' is UP'* ]]
    fi
}

# Slurm 22.05 miscounts a job that is completing at a reconfigure, and slurmctld's service then has to restart it.
none_is_completing() {
    local jobs
    jobs=$(queue --states=COMPLETING --format=%i) && [[ ! $jobs ]]
}

# Slurm 24.11 replies first, and then reads slurm.conf twice. It ends jobs if the file changes between the two, so this
# returns only when the controller is back.
read_conf_again() {
    local status=0
    ! is_before_24 scontrol || wait_until 10 none_is_completing || true
    timeout 60 scontrol reconfigure || status=$?
    wait_until 120 has_read_conf && return "$status"
}

# Reads slurm.conf again, and leaves the partitions as they are. It works on any node.
reconfigure_in_place() {
    local commands
    commands=$(list_unsaved) && read_conf_again && restore_unsaved "$commands"
}

# slurm.conf finds a worker by a feature of its name, since a name that Slurm lacks would keep slurmctld from starting.
# But root may set a node's features, so the running partition gets the names themselves.
pin_partitions() {
    local partitions nodes record value name members
    partitions=$(records_of partitions) || return
    [[ $partitions == *' NodeSets='*only.* ]] || return 0
    nodes=$(records_of nodes) || return
    while read -r record; do
        setting_in "$record" NodeSets
        [[ $value == *only.* ]] || continue
        members=()
        for name in ${value//,/ }; do
            [[ $nodes != *"NodeName=${name#only.} "* ]] || members+=("${name#only.}")
        done
        setting_in "$record" Nodes
        scontrol update "${record%% *}" "Nodes=$(with_commas "${members[@]}" ${value:+"$value"})" || return
    done <<<"$partitions"
}

# Before slurmctld is stopped, or slurm.conf replaced. A controller that does not answer has done its own.
take_stock() {
    mkdir -p "$CLOSED"
    [[ -e $APPLIED || ! -e $SLURM_CONF_FILE ]] || note_applied "$SLURM_CONF_FILE"
    ! controller_is_open || { pin_partitions && note_unsaved; } || no_answer
}

note_applied() {
    own_lines "$1" >"$APPLIED.new"
    put "$APPLIED.new" "$APPLIED"
}

# Slurm itself refuses while one has a job or a reservation. It then stays, and counts as made by hand.
delete_departed_partitions() {
    local name said
    while read -r name _; do
        grep -q "^${name//./[.]} " "$1" || said=$(scontrol delete "$name" 2>&1) || [[ $said == *'Invalid partition name'* ]] ||
            echo "The partition ${name#*=} stays, since it is in use"
    done < <(cat "$APPLIED" "$TRIED")
}

# scontrol cannot take back every setting, so Slurm reads all the partitions once from a file that has no KeepPartInfo.
# apply_partitions CONF: CONF is the slurm.conf in force, and is so again afterwards.
apply_partitions() {
    local status=0
    mkdir -p "$CLOSED"
    [[ -e $APPLIED ]] || note_applied "$1"
    own_lines "$1" >wanted-partitions
    [[ -e $TRIED ]] || differs wanted-partitions "$APPLIED" || return 0
    touch "$TRIED"
    delete_departed_partitions wanted-partitions
    scontrol show config >live-config && records_of nodes >live-nodes && records_of partitions >live-partitions &&
        grep -vE '^(PartitionName|ReconfigFlags)=' "$1" >merged.conf &&
        awk -f kit/merge-partitions.awk live-{config,nodes} "$APPLIED" "$TRIED" {wanted,live}-partitions >>merged.conf &&
        list_unsaved >unsaved || return
    put wanted-partitions "$TRIED"
    put merged.conf "$SLURM_CONF_FILE"
    read_conf_again || status=$?
    put "$1" "$SLURM_CONF_FILE"
    ((status == 0)) || return
    restore_unsaved "$(grep '^update NodeName=' unsaved)"
    note_unsaved anyway && note_applied "$1" && rm "$TRIED"
}

# rejoin_partitions NEW WORKER...: puts the workers into each of Drover's partitions that names them, since Slurm drops
# a node that is deleted. One that should have all, and whose nodes root has chosen, gets only those in the list NEW.
rejoin_partitions() {
    local line named worker record value members missing partitions
    partitions=$(records_of partitions) || no_answer
    while read -r line; do
        record=$(awk -v name="${line%% *}" '$1 == name' <<<"$partitions")
        [[ $record ]] || continue
        [[ $record != *' NodeSets=ALL '* ]] || continue
        setting_in "$line" Nodes
        [[ $value == ALL ]] && named=$1 || named=${value//only./}
        setting_in "$record" Nodes
        members=$(names_in "$value")
        missing=()
        for worker in "${@:2}"; do
            [[ ,$named, != *,$worker,* || $'\n'$members$'\n' == *$'\n'"$worker"$'\n'* ]] || missing+=("$worker")
        done
        ((${#missing[@]} == 0)) || scontrol update "${line%% *}" "Nodes=$(with_commas ${value:+"$value"} "${missing[@]}")"
    done < <(own_lines "$SLURM_CONF_FILE")
}

# Gives the partitions that were to go, and have stayed, the state that they had.
reopen_partitions() {
    local note
    for note in "$CLOSED"/*; do
        scontrol update "PartitionName=${note##*/}" "State=$(<"$note")" 2>/dev/null || true
        rm "$note"
    done
}
