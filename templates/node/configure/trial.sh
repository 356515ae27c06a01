#!/bin/bash
# Tries the candidate on a scratch slurmctld, and a scratch slurmd if need be. The real ones notice nothing.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=complaints.sh
. complaints.sh

# A scratch controller has no accounting, so it cannot tell.
check_accounting() {
    local kind name known
    while read -r kind name; do
        [[ $name ]] || continue
        known=$(sacctmgr --noheader --parsable2 show "$kind" "format=${kind/qos/name}") || die "Accounting does not answer"
        grep -qixF -- "$name" <<<"$known" || die "Accounting has no ${kind/qos/QOS} named $name. It has: ${known//$'\n'/, }"
    done <needs
}

# prepare FOLDER SLURM_CONF
prepare() {
    local file
    install -d -m 755 -o slurm "$1" "$1"/{state,spool}
    for file in /etc/slurm/*; do
        [[ $file == */@(slurm|slurmctld|slurmdbd).conf ]] || ln -s "$file" "$1/"
    done
    [[ -e $1/job_submit.lua ]] || install -m 644 kit/job_submit.lua "$1/"
    # Without accounting Slurm knows no GPUs or licences to weigh, so nodes stand in for them.
    sed -E ":weight; s#(TRESBillingWeights=\S*)\b(gres|license)/[^=]+=#\1Node=#I; t weight
        s|^(SlurmctldHost=[^(]*).*|\1(127.0.0.1)|
        s|^(StateSaveLocation=).*|\1$1/state|
        s|^(SlurmdSpoolDir=).*|\1$1/spool|
        s|^(Slurm(ctl)?d(Pid\|Log)File)=.*|\1=$1/\1|
        /^(AccountingStorage(Type|Host|Enforce|TRES)|AccountingStoreFlags|(Pro|Epi)log(Slurmctld)?)=/Id
        /^PartitionName=/s/ (QOS|AllowQos|DenyQos|AllowAccounts|DenyAccounts)=\S+//Ig" "$2" >"$1/slurm.conf"
}

# comes_up FOLDER DAEMON
comes_up() {
    unshare --net --mount bash scratch.sh "$@"
}

# What the daemon says about the candidate, and not about the file in force too.
new_complaints() {
    sed "s|/$1-before/|/$1/|g" "$1-before/output" | complaints >usual
    complaints <"$1/output" | grep -vxFf usual || true
}

slurmctld_comes_up() {
    prepare "$1" "$2"
    comes_up "$1" slurmctld
}

try_slurmctld() {
    local found is_up=true
    slurmctld_comes_up "$PWD/slurmctld-before" /etc/slurm/slurm.conf &
    slurmctld_comes_up "$PWD/slurmctld" slurm.conf || is_up=false
    wait $! || true
    found=$(new_complaints slurmctld)
    $is_up || refuse "slurmctld would not start" "${found:-$(complaints <slurmctld/output)}"
    if grep -qiE 'invalid|pars(e|ing)|unrecognized|ignor|defunct|bad ' <<<"$found"; then
        refuse "slurmctld would not take all of it" "$found"
    fi
    echo "${found:+$found$'\n'}A scratch slurmctld took it"
}

# This node is no worker, so what needs a worker's cgroups or devices is left to the first real slurmd that restarts.
slurmd_comes_up() {
    local plugin=cgroup/v1 version
    version=$(slurmd -V)
    version=${version##* }
    ((${version%%.*} < 24)) || plugin=disabled
    prepare "$1" "$2"
    rm -f "$1"/{gres,cgroup,topology}.conf
    echo "CgroupPlugin=$plugin" >"$1/cgroup.conf"
    sed -i -E 's|proctrack/cgroup|proctrack/linuxproc|; s|task/cgroup,?||; /^TaskPlugin=$/Id
        /^(PrologFlags|JobContainerType|NamespaceType|AcctGather\w+|TopologyPlugin|NodeSet|PartitionName)=/Id' "$1/slurm.conf"
    echo 'NodeName=scratch NodeAddr=127.0.0.1' >>"$1/slurm.conf"
    comes_up "$1" slurmd
}

try_slurmd() {
    if command -v slurmd >/dev/null && slurmd_comes_up "$PWD/slurmd" slurm.conf; then
        echo "A scratch slurmd took it"
    elif command -v slurmd >/dev/null && slurmd_comes_up "$PWD/slurmd-before" /etc/slurm/slurm.conf; then
        refuse "slurmd would not start" "$(new_complaints slurmd)"
    else
        echo "No scratch slurmd runs on this node, so one worker tries it first"
    fi
}

chmod 711 .
check_accounting
try_slurmctld
[[ ! -e try-slurmd ]] || try_slurmd
