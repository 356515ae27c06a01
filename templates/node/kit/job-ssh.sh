#!/bin/bash
# A member's SSH session on a worker, as a part of their job there.
#
# The first login starts a step named "ssh" in the job, which only waits. Each session then joins that step's cgroups and
# takes its GPU variables, so Slurm limits, suspends and kills it with the job. A step is needed because a job has no cgroup
# on a worker where nothing of it runs. sshd's PAM calls `admit` and `adopt`, whose output the member sees.
# shellcheck source=slurm.sh
. "${BASH_SOURCE[0]%/*}/slurm.sh"
# shellcheck source=sessions.sh
. "${BASH_SOURCE[0]%/*}/sessions.sh"

shopt -s extglob
SELF=$STATE/kit/job-ssh.sh
CONTROLLER_SECONDS=15 STEP_SECONDS=60
# Holds the job of one connection, from `admit` to `adopt`.
CHOICE="$JOB_SSH/${PAM_USER:-} ${SSH_CONNECTION:-}"
# Not those that describe the step: an srun in the session would take them for its own wishes.
VARIABLES='CUDA_VISIBLE_DEVICES|ROCR_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK|TMPDIR|SLURMD_NODENAME'
VARIABLES+='|SLURM_(JOB_ID|JOBID|JOB_NODELIST|JOB_NUM_NODES|GPUS_ON_NODE|CPUS_ON_NODE|TMPDIR)'

ask_slurm() {
    rows_of timeout "$CONTROLLER_SECONDS" squeue --all --user="$PAM_USER" "$@" 2>/dev/null
}

# jobs_on WORKER: the newest first.
jobs_on() {
    ask_slurm --nodelist="$1" --states="$HOLDING,COMPLETING" --sort=-S,-i \
        --Format='JobID:0 ,State:0 ,JobArrayID:0 ,HetJobID:0 ,HetJobOffset:0 ,NodeList:0 ,NumNodes:0'
}

# Sets `origin` to the node that the connection comes from. Only through the login node do its security groups and
# lockouts hold. What comes from a worker comes from a job, which a disabled member may have left running.
find_origin() {
    origin=$(awk -v peer="$PAM_RHOST" '!($1 in first) { first[$1] = $2 } $1 == peer || $2 == peer { print first[$1]; exit }' "$STATE/hosts")
    [[ $origin ]] || die "$worker takes members only through the cluster's login node."
    [[ $origin == worker-* || -e $MEMBER_KEYS/$PAM_USER ]] || die "The account $PAM_USER is disabled."
}

# find_step JOB: sets `step` to the process that waits in it, and `job`. JOB may be a pattern.
find_step() {
    local parent
    while read -r step _ _ _ job; do
        parent=$(ps -o ppid= -p "$step") || continue
        [[ $(ps -o uid=,comm= -p "${parent// /}") != *(\ )0\ slurmstepd* ]] || return 0
    done < <(pgrep --uid "$PAM_USER" --runstates R,S,D --list-full --full "^/bin/bash $SELF wait_in $1\$")
    return 1
}

# Left to itself a step asks for what the job did, such as the GPUs of all its workers or those of one task.
print_gres_here() {
    local word rest shown=''
    while read -r word rest; do
        [[ $word != JobId=* ]] || shown=${word#*=}
        [[ $shown == "$1" && $word == Nodes=* && $rest =~ \ GRES=([^ ]+) ]] || continue
        rest=${BASH_REMATCH[1]//\(*([^)])\)/}
        [[ $'\n'$(names_in "${word#*=}")$'\n' != *$'\n'"$worker"$'\n'* ]] || { echo "$rest" && return; }
    done < <(timeout "$CONTROLLER_SECONDS" scontrol --details show job "$1")
    echo none
}

step_has_settled() {
    find_step "$1" || [[ ! -d /proc/$launcher ]]
}

# ensure_step JOB FIRST_PART OFFSET NODES NODE_COUNT: the first part and the offset are N/A unless the job is heterogeneous.
# srun would name the step's one worker as all of the job's.
ensure_step() {
    local launcher within=(--jobid="$1")
    [[ $2 == N/A ]] || within=(--jobid="$2" --het-group="$3")
    exec 8>"$JOB_SSH/$1.lock"
    flock --wait "$STEP_SECONDS" 8 || die "Job $name does not take a session on $worker yet. Try again."
    ! find_step "$1" || return 0
    setsid env --ignore-environment --chdir=/ PATH="$PATH" setpriv --reuid "$PAM_USER" --regid "$PAM_USER" --init-groups \
        srun "${within[@]}" --job-name=ssh --nodelist="$worker" --nodes=1 --ntasks=1 --overlap --whole --mem=0 \
        --gres="$(print_gres_here "$1")" --mpi=none --input=none --quiet \
        /usr/bin/env SLURM_JOB_NODELIST="$4" SLURM_JOB_NUM_NODES="$5" "$SELF" wait_in "$1" &>"$JOB_SSH/$1.log" 8>&- &
    launcher=$!
    wait_until "$STEP_SECONDS" step_has_settled "$1" && find_step "$1" && return
    kill "$launcher" 2>/dev/null || true
    die "Slurm did not let the session into job $name. $(tail -n 1 "$JOB_SSH/$1.log")"
}

# refuse JOBS: of which none runs.
refuse() {
    local state name elsewhere
    read -r _ state name _ <<<"$1"
    case $state in
    SUSPENDED | STOPPED) die "Your job $name on $worker is suspended. Log in once it runs again." ;;
    COMPLETING) die "Your job $name on $worker is ending." ;;
    ?*) die "Your job $name on $worker is not running yet. Try again in a moment." ;;
    esac
    echo "You have no job running on $worker, and SSH to a worker needs one."
    elsewhere=$(ask_slurm --states=RUNNING --format=%N | sort -u | head -n 10 | xargs) || true
    [[ $elsewhere ]] || die "Get one with: salloc --nodelist=$worker"
    die "Your jobs run on: $elsewhere"
}

# A launcher that comes from another worker belongs in the job that its slurmd knows the connection for, or else in one
# that has that worker too.
prefer_jobs_at_origin() {
    local there
    [[ $origin == worker-* && $running == *$'\n'* ]] || return 0
    # shellcheck disable=SC2086 # two addresses, each with its port
    there=$(timeout "$CONTROLLER_SECONDS" scontrol callerid $SSH_CONNECTION 2>/dev/null) || there=$(jobs_on "$origin") || return 0
    there=$(awk 'NR == FNR { shared[$1]; next } $1 in shared' <(echo "$there") - <<<"$running")
    running=${there:-$running}
}

admit() {
    local jobs running name first offset nodes count
    find_origin
    # Whoever can open a file can lock it.
    [[ -d $JOB_SSH ]] || { install -d -m 755 "${JOB_SSH%/*}" && install -d -m 700 "$JOB_SSH"; }
    if jobs=$(jobs_on "$worker"); then
        running=$(awk '$2 == "RUNNING" || $2 == "SIGNALING"' <<<"$jobs")
        [[ $running ]] || refuse "$jobs"
        prefer_jobs_at_origin
        read -r job _ name first offset nodes count <<<"$running"
        ensure_step "$job" "$first" "$offset" "$nodes" "$count"
    else
        find_step '[0-9]+' || die "Slurm's controller does not answer, so $worker cannot tell whether you have a job there."
    fi
    echo "$job" >"$CHOICE"
}

# Without cgroups, the job's CPUs are all that there is to take.
join_step() {
    local controllers path is_confined=false
    while IFS=: read -r _ controllers path; do
        [[ $path == */step_* && $controllers != name=* ]] || continue
        echo "$PPID" >"/sys/fs/cgroup/$controllers$path/cgroup.procs" || die "The session could not join job $job."
        is_confined=true
    done <"/proc/$step/cgroup"
    $is_confined || taskset --pid "$(taskset --pid "$step" | sed 's/.* //')" "$PPID" >/dev/null
}

variables_are_taken() {
    local owner
    ! read -r _ owner 2>/dev/null <"$JOB_SSH/variables" || [[ ! -d /proc/$owner ]]
}

# pam_env reads one file for everybody, which PAM's next line removes. So logins take turns.
offer_variables() {
    exec 8>"$JOB_SSH/variables.lock"
    flock 8
    wait_until 10 variables_are_taken || true
    { echo "# $PPID" && grep -azE "^($VARIABLES)=[[:graph:]]*\$" "/proc/$step/environ" | tr '\0' '\n'; } >"$JOB_SSH/variables.new"
    mv -f "$JOB_SSH/variables"{.new,}
}

# For sshd's own process, before it forks the member's. The mark comes before the last look at the step, so a job that
# ends meanwhile either refuses the session or ends it.
adopt() {
    local kind=$BY_PERSON chosen
    find_origin
    [[ $origin != worker-* ]] || kind=$BY_JOB
    chosen=$(<"$CHOICE")
    rm "$CHOICE"
    find_step "$chosen" || die "Your job on $worker has just ended."
    prlimit --pid "$PPID" --locks="$kind$(mark_of "$step"):"
    # Where the job runs out of memory, the kernel kills in the session first.
    echo 1000 >"/proc/$PPID/oom_score_adj"
    setsid --fork flock --nonblock "$JOB_SSH/$step.watch" "$SELF" watch "$step" "$job" </dev/null &>/dev/null
    join_step
    offer_variables
    [[ -d /proc/$step ]] || die "Your job on $worker has just ended."
    echo "This session is part of job $job, and ends with it."
}

list_sessions_in() {
    # shellcheck disable=SC2046 # numbers
    families_of $(marked_processes ".$(mark_of "$1")" /proc/[0-9]*/limits)
}

killed_sessions_in() {
    local pids
    mapfile -t pids < <(list_sessions_in "$1")
    ((${#pids[@]})) || return 0
    kill -KILL "${pids[@]}" 2>/dev/null || true
    return 1
}

# watch STEP JOB: as root. Without cgroups, Slurm knows nothing of the sessions.
watch() {
    tail --pid="$1" --sleep-interval=0.5 --follow /dev/null
    wait_until 60 killed_sessions_in "$1" || true
    rm -f "$JOB_SSH/$1.watch" "$JOB_SSH/$2".{lock,log}
}

# Slurm would only kill them. A hang-up lets shells and editors save what they have.
say_goodbye() {
    local pids terminal
    mapfile -t pids < <(list_sessions_in $$)
    ((${#pids[@]})) || exit 0
    for terminal in $(ps -o tty= -p "${pids[*]}" | grep ^pts | sort -u); do
        printf '\r\nJob %s is ending, and this session with it.\r\n' "$1" | timeout 1 tee "/dev/$terminal" &>/dev/null &
    done
    nap 0.2
    hang_up "${pids[@]}"
    exit 0
}

# wait_in JOB: the step. It ignores the signals that ask a job for a checkpoint.
wait_in() {
    job=$1
    trap '' HUP INT QUIT USR1 USR2 ALRM XCPU
    trap 'say_goodbye "$job"' TERM
    while true; do
        nap 3600
    done
}

export LC_ALL=C
[[ ! ${PAM_USER:-} ]] || worker=$(<"$STATE/slurmd/name") || die "This worker has not joined its cluster yet."
"$@"
