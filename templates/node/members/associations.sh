#!/bin/bash
# On the controller: a Slurm account for each group, and an association for each member in each of theirs.
#
# Deleting an association would stop its jobs. So one that is no longer wanted is closed to new jobs, and goes
# only when it has none. Accounts and associations that somebody else made are left alone.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/accounts.sh
. kit/accounts.sh

UNGROUPED=members
# Associations are keyed LOGIN@ACCOUNT, and `submits` has "0" for a closed one.
declare -A limits=() submits=() defaults=() accounts=() wanted=() spared=() busy=() batches=()

manage() {
    local said
    said=$(sacctmgr --immediate "$@" 2>&1) || [[ $said == *'Nothing '* ]] || die "sacctmgr $1 $2 failed: ${said//$'\n'/ }"
}

# Runs the command once for each key of `batches`, with the key for KEY and its logins for LOGINS.
manage_batches() {
    local key words
    for key in "${!batches[@]}"; do
        words=("${@/KEY/$key}")
        manage "${words[@]/LOGINS/${batches[$key]#,}}"
    done
    batches=()
}

read_accounting() {
    local account user submit rest
    limits=() submits=() defaults=()
    sacctmgr -nP show associations format=account,user,maxsubmit,share,grptres,grpjobs,maxwall >listed
    while IFS='|' read -r account user submit rest; do
        [[ $user ]] && submits[$user@$account]=$submit || limits[$account]=$rest
    done <listed
    sacctmgr -nP show users format=user,defaultaccount >listed
    while IFS='|' read -r user account; do
        defaults[$user]=$account
    done <listed
}

# set_up_account NAME SHARE GPUS JOBS MINUTES
set_up_account() {
    local gpus='' wall=''
    if [[ ! -v limits[$1] ]]; then
        : >"$MADE/accounts/$1"
        manage add account "name=$1"
    elif [[ ! -e $MADE/accounts/$1 ]]; then
        fault "$1" "Slurm has an account of this name that is not Drover's"
        return 0
    fi
    accounts[$1]=yes
    (($3 < 0)) || gpus=gres/gpu=$3
    (($5 < 0)) || printf -v wall '%d-%02d:%02d:00' $(($5 / 1440)) $(($5 / 60 % 24)) $(($5 % 60))
    [[ ${limits[$1]:-1|||} == "$2|$gpus|${4#-1}|${wall#0-}" ]] ||
        manage modify account where "name=$1" set "Fairshare=$2" "GrpTRES=gres/gpu=$3" "GrpJobs=$4" "MaxWall=$5"
}

set_up_accounts() {
    local name share gpus jobs minutes
    set_up_account "$UNGROUPED" 1 -1 -1 -1
    while read -r name _ share gpus jobs minutes _; do
        set_up_account "$name" "$share" "$gpus" "$jobs" "$minutes"
    done <groups
}

add_associations() {
    local login uid access list account key
    while read -r login uid access _ _ _ list; do
        [[ $access != faulty ]] || spared[$login]=yes
        [[ $access == active ]] || continue
        for account in ${list//,/ }; do
            key=$login@$account
            [[ ${accounts[$account]:-} ]] || { fault "$login" "Slurm's account $account is not Drover's" && continue; }
            wanted[$key]=$uid
            : >"$MADE/associations/$key"
            [[ -v submits[$key] ]] || batches[$account]+=,$login
        done
    done <members
    ((${#batches[@]})) || return 0
    manage_batches add user name=LOGINS account=KEY
    read_accounting
}

open_associations() {
    local key login list
    for key in "${!wanted[@]}"; do
        [[ ${submits[$key]:-} != 0 ]] || batches[${key#*@}]+=,${key%@*}
    done
    manage_batches modify user where name=LOGINS account=KEY set MaxSubmitJobs=-1
    while read -r login _ _ _ _ _ list; do
        list=${list%%,*}
        [[ ! ${wanted[$login@$list]:-} || ${defaults[$login]:-} == "$list" ]] || batches[$list]+=,$login
    done <members
    manage_batches modify user where name=LOGINS set DefaultAccount=KEY
}

# Fills `unwanted`.
close_associations() {
    local key
    unwanted=()
    for key in "$MADE"/associations/*; do
        key=${key##*/}
        [[ ! ${wanted[$key]:-} && ! ${spared[${key%@*}]:-} ]] || continue
        [[ -v submits[$key] ]] || { rm "$MADE/associations/$key" && continue; }
        unwanted+=("$key")
        [[ ${submits[$key]} == 0 ]] || batches[${key#*@}]+=,${key%@*}
    done
    manage_batches modify user where name=LOGINS account=KEY set MaxSubmitJobs=0
}

# slurmctld decides on sbatch from its own copy, which also has to know the member's uid. Fills `behind`.
controller_agrees() {
    local line key pattern=' Account=([^ ]+) UserName=([^ (]+)\(([0-9]+)\).* MaxSubmitJobs=([0-9]*)'
    local -A known=()
    behind=()
    scontrol --oneliner show assoc_mgr flags=assoc >listed || die "The controller does not answer"
    while read -r line; do
        [[ $line =~ $pattern ]] || continue
        key=${BASH_REMATCH[2]}@${BASH_REMATCH[1]}
        [[ ${BASH_REMATCH[4]} == 0 ]] || known[$key]=${BASH_REMATCH[3]}
    done <listed
    for key in "${!wanted[@]}" "${unwanted[@]}"; do
        [[ ${known[$key]:-} == "${wanted[$key]:-}" ]] || behind+=("$key")
    done
    ((${#behind[@]} == 0))
}

# `busy` is keyed by uid, and by association.
read_jobs() {
    local uid user account
    busy=()
    squeue --all --noheader --format '%U %u %a' >listed || die "The controller does not answer"
    while read -r uid user account; do
        busy[$uid]=yes
        busy[$user@$account]=yes
    done < <(sort -u listed)
}

all_idle() {
    local uid
    read_jobs
    for uid; do
        [[ ! ${busy[$uid]:-} ]] || return 1
    done
}

# has_jobs LOGIN UID: where the uid was somebody else's, so that the account could not be made, so are its jobs.
has_jobs() {
    [[ ${busy[$2]:-} ]] && is_made users "$1" "$2"
}

cancel_jobs() {
    local login uid cancel cancelled=()
    read_jobs
    while read -r login uid _ _ _ cancel _; do
        [[ $cancel == cancel ]] || continue
        has_jobs "$login" "$uid" || continue
        scancel --user "$uid"
        cancelled+=("$uid")
    done <members
    ((${#cancelled[@]} == 0)) || wait_until 45 all_idle "${cancelled[@]}" || true
}

# A disabled member keeps theirs. Accounting lags and may still refuse; the next change then tries again.
delete_unused() {
    local key login uid access account
    local -A disabled=()
    while read -r login uid access _; do
        [[ $access != disabled ]] || disabled[$login]=yes
        [[ $access != removing ]] || has_jobs "$login" "$uid" || echo "idle $login: no jobs are left"
    done <members
    for key in "${unwanted[@]}"; do
        [[ ${busy[$key]:-} || ${disabled[${key%@*}]:-} ]] || batches[${key%@*}]+=,${key#*@}
    done
    for login in "${!batches[@]}"; do
        sacctmgr --immediate delete user where "name=$login" "account=${batches[$login]#,}" &>/dev/null || true
    done
    for account in "$MADE"/accounts/*; do
        account=${account##*/}
        [[ ! ${accounts[$account]:-} ]] || continue
        sacctmgr -nP show associations where "account=$account" format=user >listed
        [[ $(<listed) ]] || ! sacctmgr --immediate delete account where "name=$account" &>/dev/null || rm "$MADE/accounts/$account"
    done
}

mkdir -p "$MADE"/{accounts,associations}
read_accounting
set_up_accounts
add_associations
open_associations
close_associations
wait_until 20 controller_agrees || for key in "${behind[@]}"; do
    fault "${key%@*}" "slurmctld has not taken up the change to their association with ${key#*@}"
done
cancel_jobs
delete_unused
echo "Open associations: ${#wanted[@]}"
