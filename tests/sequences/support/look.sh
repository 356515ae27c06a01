# shellcheck shell=bash
# On the login node: all that the search wants to know, from Slurm's own commands. Each part begins with "== NAME".

part() {
    local answer
    answer=$("${@:2}")
    printf '== %s\n%s\n' "$1" "$answer"
}

columns=$(printf '%s:|,' JobArrayID Name State RestartCnt NodeList Partition UserName BatchFlag Reason Reservation JobID Requeue)
part jobs squeue --all --array --states=all --Format="${columns%,}"
part nodes scontrol --all --details --oneliner show nodes
part partitions scontrol --all --oneliner show partitions
part reservations scontrol --oneliner show reservations
part settings scontrol show config
part qos sacctmgr --parsable2 show qos
part associations sacctmgr --parsable2 show associations
part runs sacct --allusers --allocations --duplicates --parsable2 --starttime=now-1day --format=JobID,State,End
part launched ls /shared/launched
