# shellcheck shell=bash
# Where test jobs run on a cluster that is in use, since root may have closed or limited main, or limited every account.
# shellcheck source=slurm.sh
. "${BASH_SOURCE[0]%/*}/slurm.sh"
# shellcheck source=reservation.sh
. "${BASH_SOURCE[0]%/*}/reservation.sh"

controller_has_qos() {
    [[ $(scontrol --oneliner show assoc_mgr flags=qos "qos=$1") == *"QOS=$1("* ]]
}

# make_own_partition NAME PRIORITY_TIER MINUTES PURPOSE [QOS_SETTING...]: the limits of a partition's QOS take the place
# of all others, so this one sets each of them out of reach.
make_own_partition() {
    local many=1000000 tres
    printf -v tres '%s=1000000000000000,' cpu node mem billing gres/gpu
    if ! controller_has_qos "$1"; then
        sacctmgr --immediate add qos "$1" "Description=$4" "MaxWall=$3" "${@:5}" \
            {GrpJobs,GrpSubmitJobs,MaxJobsPer{User,Account},MaxSubmitJobsPer{User,Account}}=$many \
            {GrpTRES,GrpTRESMins,GrpTRESRunMins,MaxTRES,MaxTRESMins,MaxTRESPer{Node,User,Account}}="${tres%,}" >/dev/null || true
        wait_until 30 controller_has_qos "$1" || die "Accounting did not take the QOS of the $4"
    fi
    [[ $(records_of partitions) == *"PartitionName=$1 "* ]] ||
        scontrol create "PartitionName=$1" Nodes=ALL Hidden=YES RootOnly=YES DisableRootJobs=NO "QOS=$1"
    scontrol update "PartitionName=$1" "PriorityTier=$2" RootOnly=YES ReqResv=NO
}

# make_test_partition PRIORITY_TIER
make_test_partition() {
    make_own_partition "$RESERVATION" "$1" 10 'test job for new workers'
}
