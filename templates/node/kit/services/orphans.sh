#!/bin/bash
# Ends the jobs that Slurm takes for running although the process that they stand for is gone from this node: an srun
# that ended while slurmctld was away, or whatever ran before a boot. Slurm's own InactiveLimit goes by silence, and
# would also end the job of an srun that is only suspended or cut off. This node can see that the process is not there.
# shellcheck source=../evict.sh
. /var/lib/drover/kit/evict.sh
# shellcheck source=../strays.sh
. /var/lib/drover/kit/strays.sh
log_as orphans

export SLURM_TIME_FORMAT=%s LC_ALL=C
# The jobs that were asked for on this node: their ids by session, and when each was submitted.
declare -A jobs_of_session=() submitted=()
# The srun and salloc that may hold a job: their pids by session. And the jobs inside which one of them runs.
declare -A clients_of_session=() in_use=()

# Sets `fields` to what /proc/PID/stat has after the process's name, and `program` to that name.
read_process() {
    local stat=''
    { read -rd '' stat <"/proc/$1/stat"; } 2>/dev/null || [[ $stat ]] || return 1
    program=${stat#*(} program=${program%)*}
    read -ra fields <<<"${stat##*) }"
}

# After read_process. An srun forks a helper, which would count as a second client.
is_helper() {
    local parent=${fields[1]} own="$program ${fields[3]}" fields program
    read_process "$parent" && [[ $own == srun* && $own == "$program ${fields[3]}" ]]
}

# In a container a client tells Slurm the number that its session has there, so it counts under each of its numbers.
note_client() {
    local line lines=() session
    mapfile -t lines <"/proc/$1/status"
    for line in "${lines[@]}"; do
        [[ $line == NSsid:* ]] || continue
        for session in ${line#*:}; do
            clients_of_session[$session]+=" $1"
        done
    done
    mapfile -d '' lines <"/proc/$1/environ"
    for line in "${lines[@]}"; do
        [[ $line != SLURM_JOB_ID=+([0-9]) ]] || in_use[${line#*=}]=yes
    done
}

read_processes() {
    local path fields program
    for path in /proc/[0-9]*; do
        read_process "${path##*/}" || continue
        [[ $program != @(srun|salloc)* || ${fields[0]} == Z ]] || is_helper || note_client "${path##*/}" 2>/dev/null || true
    done
}

# The command that asked for the job. Nothing while accounting lacks it, or has only an earlier job of that number.
submit_line() {
    local record
    record=$(sacct --allocations --noheader --parsable2 --jobs="$1" --format=Submit,SubmitLine) || return 0
    [[ $record != "${submitted[$1]}|"* ]] || echo "${record#*|}"
}

# `salloc --no-shell` ends at once on purpose, and of other programs nothing is known.
ends_with_its_command() {
    local command=${1%% *}
    [[ ${command##*/} == srun || ${command##*/} == salloc && $1 != *' --no-s'* ]]
}

# Slurm knows only the session that a job came from. So each client there may be the job's own, unless its command line
# is not this job's and is that of another. After end_abandoned_in has set `lines`.
has_client() {
    local pid words line
    for pid in ${clients_of_session[$2]:-}; do
        mapfile -d '' words 2>/dev/null <"/proc/$pid/cmdline" || continue
        [[ ${words[*]} != "${lines[$1]}" ]] || return 0
        for line in "${lines[@]}"; do
            [[ ${words[*]} != "$line" ]] || continue 2
        done
        return 0
    done
    return 1
}

end_abandoned_in() {
    local id ids clients lines=()
    read -ra ids <<<"${jobs_of_session[$1]}"
    read -ra clients <<<"${clients_of_session[$1]:-}"
    ((${#clients[@]} < ${#ids[@]})) || return 0
    for id in "${ids[@]}"; do
        lines[id]=$(submit_line "$id")
    done
    for id in "${ids[@]}"; do
        if ! ends_with_its_command "${lines[id]}" || [[ -v in_use[$id] ]] || has_client "$id" "$1"; then
            continue
        fi
        echo "$(date --iso-8601=seconds) Ending job $id, whose srun or salloc is gone"
        scontrol update "JobId=$id" "AdminComment=Drover: its srun or salloc on $HOSTNAME is gone" || true
        scancel "$id" || true
    done
}

# Slurm names a job's origin by the address of that machine's host name. So a machine whose name is also another
# machine's or node's passes for that one, and it is the one that Drover's hosts list only once.
origins_can_be_trusted() {
    [[ ! -e cluster ]] || awk 'NF { names[$1]++ } END { for (address in names) if (names[address] < 2) exit 1 }' hosts
}

# The first of this machine's names, which is the one that Slurm finds for its address.
own_name() {
    awk -v own=" $(hostname -I) " 'NF && index(own, " " $1 " ") { print $2; exit }' hosts
}

# The queue is read before the processes, so a job's client cannot be missed for having started in between. The parts of
# a heterogeneous job have one client, and end with the first.
end_abandoned_allocations() {
    local id origin session at first name
    origins_can_be_trusted || return 0
    name=$(own_name)
    while read -r id origin session at first; do
        [[ ${origin%%.*} == "$name" && $first == @(N/A|"$id") ]] || continue
        jobs_of_session[$session]+=" $id"
        submitted[$id]=$at
    done < <(awk '$2 == 0 { print $1, $3, $4, $5, $6 }' <<<"$1")
    ((${#submitted[@]})) || return 0
    # With a loopback address, another node could pass for this one.
    [[ $(getent ahostsv4 "$HOSTNAME") != ?(*$'\n')127.* ]] || return 0
    read_processes
    for session in "${!jobs_of_session[@]}"; do
        end_abandoned_in "$session"
    done
}

# slurmd's service ends a boot's victims before it starts. These are the batch jobs that it has missed.
requeue_scripts_from_before_boot() {
    local id job
    while read -r id job; do
        ! grep -qsaF "slurmstepd: [$id." /proc/[0-9]*/cmdline || continue
        echo "$(date --iso-8601=seconds) Job $job did not outlive the boot"
        (evict 0 --jobs="$job") || true
    done < <(awk -v name="$(<slurmd/name)" -v boot="$(boot_time)" '
        { id = $1; is_batch = $2; first = $6; host = $7; start = $8; state = $9; job = first == id ? id : $10 }
        is_batch && host == name && start <= boot && state ~ /^(RUNNING|SUSPENDED|STOPPED)$/ &&
            (first == "N/A" || first == id) { print id, job }' <<<"$1")
}

read_queue() {
    local format
    printf -v format '%s:0 ,' JobID BatchFlag AllocNodes AllocSID SubmitTime HetJobID BatchHost StartTime State JobArrayID
    [[ -e /etc/slurm/slurm.conf || -e /run/slurm/conf/slurm.conf ]] &&
        jobs=$(rows_of squeue --all --states="PENDING,$HOLDING" --Format="${format%,}" 2>/dev/null)
}

# A long queue is costly to read, so it is read less often. Workers are many and few jobs come from them, so they
# take turns, and none hurries a controller that does not answer.
pause=5
if [[ -e enabled/slurmd ]]; then
    while [[ -d $STRAYS ]]; do
        tend_strays || true
        nap 5
    done
    pause=300
    nap $((RANDOM % $(wc -l <hosts)))
    kit/scratch/sweep.sh || true
fi
if read_queue; then
    end_abandoned_allocations "$jobs"
    length=$(wc -l <<<"$jobs")
    pause=$((5 + length / 1000))
    if [[ -e enabled/slurmd ]]; then
        requeue_scripts_from_before_boot "$jobs"
        pause=$((300 + length / 10))
    fi
fi
nap "$pause"
# Anew from its file, which may have been updated. The pipe that `nap` reads would pile up.
# shellcheck disable=SC2154 # `nap` sets it
exec kit/services/orphans.sh {silence}<&-
