# shellcheck shell=bash
# Lets the test job run as a member, at no cost to them and whatever their limits.
# shellcheck source=test-partition.sh
. "${BASH_SOURCE[0]%/*}/test-partition.sh"

# become LOGIN HOME: sets `as_member`, the words that run a command as them. They pass on nothing of root's
# environment, and read none of the member's files.
become() {
    as_member=(env --ignore-environment --chdir=/ PATH=/usr/local/bin:/usr/bin:/bin "HOME=$2" "USER=$1" "LOGNAME=$1"
        setpriv --reuid="$1" --regid="$1" --init-groups)
}

# After `become`. A home that fails here too says nothing about a new worker.
has_working_home() {
    timeout --signal=KILL 10 "${as_member[@]}" test -d "$1" -a -x "$1" -a -w "$1"
}

# A volume may be a folder on each machine's own disk, and then no worker has the homes that the login node has.
home_is_on_own_disk() {
    timeout --signal=KILL 10 "${as_member[@]}" df --type={ext4,xfs,btrfs,zfs,tmpfs,overlay} "$1" &>/dev/null
}

open_test_to() {
    scontrol update "ReservationName=$RESERVATION" "Users=root,$1" >/dev/null &&
        scontrol update "PartitionName=$RESERVATION" ReqResv=YES "AllowGroups=$1" RootOnly=NO
}

close_test_to_members() {
    scontrol update "PartitionName=$RESERVATION" RootOnly=YES ReqResv=NO AllowGroups=ALL || true
    scontrol update "ReservationName=$RESERVATION" Users=root >/dev/null || true
}

# waive_usage JOB: for a held job. Root may give it a QOS that its owner could not ask for, and this one adds nothing
# to their fair share or budgets.
waive_usage() {
    sacctmgr --immediate modify qos "$RESERVATION" set UsageFactor=0 &>/dev/null || true
    scontrol update "JobId=$1" "QOS=$RESERVATION"
}
