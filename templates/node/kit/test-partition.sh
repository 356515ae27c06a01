# shellcheck shell=bash
# Where test jobs run on a cluster that is in use, since root may have closed or limited main, or limited every account.
# shellcheck source=slurm.sh
. "${BASH_SOURCE[0]%/*}/slurm.sh"
# shellcheck source=reservation.sh
. "${BASH_SOURCE[0]%/*}/reservation.sh"

controller_has_qos() {
    [[ $(scontrol --oneliner show assoc_mgr flags=qos "qos=$RESERVATION") == *"QOS=$RESERVATION("* ]]
}

# make_test_partition PRIORITY_TIER: the limits of a partition's QOS take the place of all others, so this one sets each
# of them out of reach.
make_test_partition() {
    local many=1000000 tres
    printf -v tres '%s=1000000000000000,' cpu node mem billing gres/gpu
    if ! controller_has_qos; then
        sacctmgr --immediate add qos "$RESERVATION" 'Description=test job for new workers' MaxWall=10 \
            {GrpJobs,GrpSubmitJobs,MaxJobsPer{User,Account},MaxSubmitJobsPer{User,Account}}=$many \
            {GrpTRES,GrpTRESMins,GrpTRESRunMins,MaxTRES,MaxTRESMins,MaxTRESPer{Node,User,Account}}="${tres%,}" >/dev/null || true
        wait_until 30 controller_has_qos || die "Accounting did not take the test job's QOS"
    fi
    [[ $(records_of partitions) == *"PartitionName=$RESERVATION "* ]] ||
        scontrol create "PartitionName=$RESERVATION" Nodes=ALL Hidden=YES RootOnly=YES DisableRootJobs=NO \
            "QOS=$RESERVATION"
    scontrol update "PartitionName=$RESERVATION" "PriorityTier=$1" RootOnly=YES ReqResv=NO
}
