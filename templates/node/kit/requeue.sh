# shellcheck shell=bash
# What it takes to have one job run again soon, and only once. Times must be in seconds: SLURM_TIME_FORMAT=%s.
# shellcheck source=slurm.sh
. "${BASH_SOURCE[0]%/*}/slurm.sh"

# read_job ID: sets `record` and `job`. False where Slurm has forgotten it. A job's name may hold anything, and comes
# first; what its owner can write further down is never reached, since the first match counts.
read_job() {
    local answer fields key value
    answer=$(scontrol --details show job "$1" 2>&1) || { [[ $answer != *'Invalid job id'* ]] || return 1; }
    [[ $answer == JobId=* ]] || no_answer
    record=${answer#*$'\n'   UserId=}
    fields=${record//$'\n'/ }
    declare -gA job=([UserId]=${record%%(*})
    for key in JobState NodeList; do
        setting_in "$fields" "$key"
        job[$key]=$value
    done
    for key in Priority Requeue BatchFlag SubmitTime EligibleTime StartTime EndTime; do
        setting_in "$fields" "$key"
        [[ $value == +([0-9]) ]] && job[$key]=$value || job[$key]=0
    done
    answer=${answer%%$'\n'*}
    job[Name]=${answer#* JobName=}
    setting_in "${answer%% JobName=*}" ArrayJobId
    job[ArrayJobId]=$value
}

may_be_requeued() {
    ((job[BatchFlag] && job[Requeue]))
}

is_cron_job() {
    [[ $record == *$'\n   CronJob=Yes '* ]]
}

# Slurm keeps a requeued job back until its old credentials have expired. A later time is its owner's, or a schedule's.
sits_out_requeue_delay() {
    ((job[EligibleTime] > EPOCHSECONDS && job[EligibleTime] - job[SubmitTime] <= 130)) && ! is_cron_job
}

# skip_requeue_delay ID. A worker refuses a new credential from the very second in which it revoked the old.
skip_requeue_delay() {
    ((job[SubmitTime] < EPOCHSECONDS)) && scontrol update "JobId=${1%+*}" StartTime=now
}

# Whether a job of the same owner, name and folder has become ready since this one failed: the next link of a chain, or
# the same job sent again. The two would write the same checkpoints. "wrap" is what sbatch calls any command line.
is_followed() {
    local others
    [[ ${job[Name]} != wrap && $record =~ $'\n'\ \ \ WorkDir=([^$'\n']*) ]] || return 1
    local -x folder=${BASH_REMATCH[1]}
    others=$(rows_of squeue --all --states=all --user="${job[UserId]}" --name="${job[Name]}" \
        --Format='ArrayJobID:0 ,EligibleTime:0 ,WorkDir:0') || no_answer
    awk -v array="${job[ArrayJobId]}" -v ended="${job[EndTime]}" -v own="${job[EligibleTime]}" '
        $1 != array && $2 ~ /^[0-9]+$/ && $2 >= ended && $2 != own && substr($0, length($1 $2) + 3) == ENVIRON["folder"] { found = 1 }
        END { exit !found }' <<<"$others"
}

# revive_dependents ID. Slurm never looks again at a dependency that has failed, even where that job is requeued.
revive_dependents() {
    local waiting dependent dependency
    waiting=$(rows_of squeue --all --states=PENDING --format='%A %E') || no_answer
    while read -r dependent dependency; do
        scontrol update "JobId=$dependent" "Dependency=$(sed -E 's/(_[*])?[(][a-z]+[)]//g' <<<"$dependency")" || true
    done < <(grep -E ":(${1%+*}|${1%[_+]*}_[*])[(]failed[)]" <<<"$waiting")
}
