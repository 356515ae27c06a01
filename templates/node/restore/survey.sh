#!/bin/bash
# What a worker runs, and what it has started since the time in `since`. See judge.awk for the lines.
# shellcheck source=../kit/strays.sh
. kit/strays.sh

log=/var/log/slurm/slurmd.log
since=$(<since)

# Slurm logs in local time.
list_launches() {
    { zcat --force "$log.1.gz" 2>/dev/null || true; cat "$log"; } |
        awk -v since="$(printf '%(%FT%T)T' "$since")" '
            substr($1, 2, 19) >= since && match($0, /\] Launching batch (job |JobId=)[0-9]+/) {
                job = substr($0, RSTART, RLENGTH)
                sub(/.*[ =]/, "", job)
                print substr($1, 2, 19), job, $NF
            }' >launches
    paste -d ' ' <(cut -d ' ' -f 2- launches) <(cut -d ' ' -f 1 launches | date --file=- +%s) | sed 's/^/launch /'
}

# Without its log it cannot say what it has started.
[[ ! -s $log ]] || echo answered
# The steps come first, so that a job which starts meanwhile is in the log.
list_steps | while read -r job step pid; do
    [[ $step == batch && ! $(children_of "$pid") ]] && stage=ended || stage=running
    echo "step $job $step $stage"
done
[[ ! -s $log ]] || list_launches
