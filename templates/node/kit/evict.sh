# shellcheck shell=bash
# Finding the jobs that are in the way, and ending their runs.
# shellcheck source=slurm.sh
. "${BASH_SOURCE[0]%/*}/slurm.sh"

# evict SECONDS SQUEUE_OPTION...: requeues the jobs that the options pick, and cancels those that cannot be requeued.
# Somebody agreed to this so many seconds ago, for the jobs that ran then. One that has started since is left alone.
# So is one whose number is not in the file that `only` may name.
evict() {
    local agreed_at=$((EPOCHSECONDS - SECONDS - $1)) jobs job started is_batch may_requeue
    local -A evicted=()
    jobs=$(SLURM_TIME_FORMAT=%s queue "${@:2}" --states="$HOLDING" --Format=JobArrayID:40,StartTime,BatchFlag,Requeue) || no_answer
    while read -r job started is_batch may_requeue; do
        # The parts of a heterogeneous job stand and fall together, under its number.
        job=${job%+*}
        [[ $job && ! ${evicted[$job]:-} && $started -le $agreed_at ]] || continue
        [[ ! ${only:-} ]] || grep --quiet --line-regexp --fixed-strings "${job%_*}" "$only" || continue
        evicted[$job]=yes
        if ((!is_batch || !may_requeue)); then
            ! scancel "$job" || echo "Cancelled job $job, which cannot be requeued"
        elif scontrol requeue "$job"; then
            echo "Requeued job $job"
        fi
    done <<<"$jobs"
}

# evict_as_confirmed FILE SQUEUE_OPTION...: the same in a step, with the seconds in FILE. Where the confirmation was bound to
# a preview, it is for the jobs that the preview showed.
evict_as_confirmed() {
    local only=''
    [[ ! -e shown-jobs ]] || only='shown-jobs'
    evict "$(<"$1")" "${@:2}"
}

# must_stay_up PROGRAM NODE JOBS, the last as "%i %T %S %D %B".
# Where the last node of a job that is being requeued goes down, Slurm 22.05 leaves the requeue half done: the next run
# gets no GPUs and never gives them back. So of a batch job's several nodes, the one with the script stays up, and so
# does any whose job is already completing.
must_stay_up() {
    is_before_24 "$1" && awk -v name="$2" '
        $2 == "COMPLETING" || $5 == name && ($4 > 1 || $1 ~ /[+]/) { found = 1 } END { exit !found }' <<<"$3"
}

# requeue_heterogeneous PROGRAM JOBS, as above, before their node is set down. Where that is the only node of a part,
# Slurm would leave the later parts running their old run. Before 24, `must_stay_up` holds instead.
requeue_heterogeneous() {
    ! is_before_24 "$1" || return 0
    awk '$2 != "COMPLETING" && sub(/[+].*/, "", $1) && !seen[$1]++ { print $1 }' <<<"$2" |
        xargs --no-run-if-empty --max-args=1 scontrol requeue Incomplete || true
}
