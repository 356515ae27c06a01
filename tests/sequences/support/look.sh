# shellcheck shell=bash
# On the login node: all that the search wants to know, from Slurm's own commands. Each part begins with "== NAME".
# The argument is "all", or "queue" for the jobs alone.

part() {
    local answer
    answer=$("${@:2}")
    printf '== %s\n%s\n' "$1" "$answer"
}

columns=$(printf '%s:|,' JobArrayID Name State RestartCnt NodeList Partition UserName \
    BatchFlag Reason Reservation JobID Requeue)
part jobs squeue --all --array --states=all --Format="${columns%,}"
part launched ls /shared/launched
[[ $1 != queue ]] || exit 0

part nodes scontrol --all --details --oneliner show nodes
part partitions scontrol --all --oneliner show partitions
part reservations scontrol --oneliner show reservations
settings=$(scontrol show config)
part settings echo "$settings"
part qos sacctmgr --parsable2 show qos
part associations sacctmgr --parsable2 show associations
# Asked by time, sacct leaves out the jobs that never became eligible. Ids jump when the controller is replaced.
sed -n 's/^NEXT_JOB_ID *= //p' <<<"$settings" >>/shared/next-job-ids
numbers=$(awk '{ for (id = $1 - 50; id <= $1; id++) if (id > 0 && !seen[id]++) print id }' /shared/next-job-ids | paste -sd ,)
part runs sacct --allusers --allocations --duplicates --parsable2 --jobs="$numbers" --format=JobID,State,End,JobName,Submit
