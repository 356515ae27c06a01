# shellcheck shell=bash
# On the controller: what keeps a job from waiting for ever on a limit. job_submit.lua does the rest.
# shellcheck source=slurm.sh
. "${BASH_SOURCE[0]%/*}/slurm.sh"

AUTOMATIC=automatic-time-limit

# Has sbatch refuse a job that is over an account's limit by itself. It is done once, so root may take the flag away.
deny_on_limit() {
    [[ ! -e $STATE/denies-on-limit ]] || return 0
    timeout 60 sacctmgr --immediate modify qos normal set Flags+=DenyOnLimit >/dev/null 2>&1 || true
    [[ $(timeout 60 sacctmgr --noheader --parsable2 show qos normal format=flags) == *DenyOnLimit* ]] ||
        die "Accounting does not answer"
    : >"$STATE/denies-on-limit"
}

# A limit may change while a job that asked for no time waits. The update changes nothing but has job_submit.lua look again.
refit_queued_jobs() {
    local jobs updates
    [[ $(sinfo --all --noheader --format='%l %L') == *[0-9]* ]] &&
        jobs=$(rows_of squeue --all --states=PENDING --Format='JobID:0 ,Reason:0 ,admin_comment:0') || return 0
    updates=$(awk -v mark="$AUTOMATIC" '$1 ~ /^[0-9]+$/ && $2 ~ /^PartitionTimeLimit|MaxWallDuration/ && $3 == mark && count++ < 500 {
        print "update JobId=" $1 " AdminComment=" mark }' <<<"$jobs")
    [[ ! $updates ]] || scontrol <<<"$updates" >/dev/null || true
}
