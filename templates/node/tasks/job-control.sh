#!/bin/bash
# Does one thing to a job, on the controller. Files: control, job, limit, run, and uid to act as a member.
# shellcheck source=../kit/slurm.sh
. kit/slurm.sh

# The console's copy of the queue is seconds old or more, and the id may be another job's by now.
require_run() {
    local name=${1% *} runs
    runs=$(SLURM_TIME_FORMAT=%s queue --states=all --jobs="$name" --format='%i %V' 2>complaint) ||
        grep -q 'Invalid job id' complaint || no_answer
    grep -qxF "$1" <<<"$runs" || die "Job $name has ended or has been requeued meanwhile, so nothing was done"
}

require_parts_to_end_alone() {
    local config
    config=$(scontrol show config | grep '^SchedulerParameters ') || no_answer
    ! grep -qi 'whole_\(hetjob\|pack\)' <<<"$config" ||
        die 'With whole_hetjob in SchedulerParameters, Slurm would cancel every part. To do that, cancel the first part'
}

job=$(<job)
control=$(<control)
[[ $control != cancel || $job != *+* ]] || require_parts_to_end_alone
require_run "$(<run)"
case $control in
cancel) command=(scancel --verbose "$job") ;; # it keeps quiet about a job that has ended, unless it is verbose
hold) command=(scontrol hold "$job") ;;
release) command=(scontrol release "$job") ;;
requeue) command=(scontrol requeue "$job") ;;
time-limit) command=(scontrol update "JobId=$job" "TimeLimit=$(<limit)") ;;
*) die 'Unknown control' ;;
esac
[[ ! -e uid ]] || command=(setpriv --reuid "$(<uid)" --regid "$(<uid)" --clear-groups "${command[@]}")
cd /

said=$("${command[@]}" 2>&1) || die "$said"
[[ $said != *'error:'* ]] || die "$(grep -m 1 'error:' <<<"$said")"
