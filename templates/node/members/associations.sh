#!/bin/bash
# On the controller: a Slurm account for each group, and an association for each member in each of theirs.
#
# Deleting an association would stop its jobs. So one that is no longer wanted is closed to new jobs, and goes
# only when it has none.
#
# Root uses sacctmgr too, so a value is written only when it was changed in Drover. The notes below $MADE tell:
#   accounts/NAME               the limits as they were last written, in the form of the file `limits`
#   defaults/LOGIN              the default account, likewise
#   associations/LOGIN@ACCOUNT  "made" or, for one of root's, "found"; then "open", or the MaxSubmitJobs to put back
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/accounts.sh
. kit/accounts.sh

UNGROUPED=members
LIMIT_KEYS=(Fairshare GrpTRES=gres/gpu GrpJobs MaxWall)
NO_LIMITS='1@0 -1@0 -1@0 -1@0'
# Without this, sacctmgr also takes the associations that root made for single partitions.
NO_PARTITION='partition=""'
# Associations are keyed LOGIN@ACCOUNT. `submits` has their own MaxSubmitJobs, and `shut` those where 0 is in force.
declare -A parents=() submits=() shut=() defaults=() newcomers=() accounts=() wanted=() busy=() batches=()
declare -A accesses=() earlier_defaults=() earlier_open=()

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

# list_accounting WORD...: into the file `listed`.
list_accounting() {
    rows_of sacctmgr --parsable2 show "$@" >listed || die "Accounting does not answer"
}

read_accounting() {
    local account user partition submit parent
    parents=() submits=() defaults=()
    list_accounting associations WOPLimits format=account,user,partition,maxsubmit,parentname
    while IFS='|' read -r account user partition submit parent; do
        [[ $user ]] || parents[$account]=$parent
        [[ ! $user || $partition ]] || submits[$user@$account]=${submit:--1}
    done <listed
    list_accounting users format=user,defaultaccount
    while IFS='|' read -r user account; do
        defaults[$user]=$account
    done <listed
}

read_members() {
    local login access default list account
    while read -r login _ access _; do
        accesses[$login]=$access
    done <members
    while read -r login default list; do
        earlier_defaults[$login]=$default
        for account in ${list//,/ }; do
            earlier_open[$login@$account]=yes
        done
    done <earlier
}

# note FILE TEXT
note() {
    [[ -e $MADE/$1 && $(<"$MADE/$1") == "$2" ]] || echo "$2" >"$MADE/$1"
}

# write_limits NAME LIMIT...: where the note is empty, only a limit with a time is known to have changed.
write_limits() {
    local i last limits=("${@:2}") written=() changes=()
    read -ra written <"$MADE/accounts/$1" || true
    for i in "${!LIMIT_KEYS[@]}"; do
        last=${written[i]:-${limits[i]%@*}@0}
        [[ ${limits[i]%@*} == "${last%@*}" && ${limits[i]#*@} -le ${last#*@} ]] || changes+=("${LIMIT_KEYS[i]}=${limits[i]%@*}")
    done
    ((${#changes[@]} == 0)) || manage modify account where "name=$1" set "${changes[@]}"
    note "accounts/$1" "${limits[*]}"
}

set_up_accounts() {
    local name limits
    while read -r name limits; do
        if [[ ! -v parents[$name] ]]; then
            note "accounts/$name" "$NO_LIMITS"
            manage add account "name=$name"
        elif [[ ! -e $MADE/accounts/$name ]]; then
            fault "$name" "Slurm has an account of this name that is not Drover's"
            continue
        fi
        accounts[$name]=yes
        # shellcheck disable=SC2086 # four words
        write_limits "$name" $limits
    done < <(echo "$UNGROUPED $NO_LIMITS" && cat limits)
}

add_associations() {
    local login uid access list account key
    while read -r login uid access _ _ _ list; do
        [[ $access == active ]] || continue
        [[ -v defaults[$login] ]] || newcomers[$login]=yes
        for account in ${list//,/ }; do
            key=$login@$account
            [[ ${accounts[$account]:-} ]] || { fault "$login" "Slurm's account $account is not Drover's" && continue; }
            wanted[$key]=$uid
            if [[ ! -v submits[$key] ]]; then
                note "associations/$key" 'made open'
                batches[$account]+=,$login
            elif [[ ! -e $MADE/associations/$key ]]; then
                note "associations/$key" 'found open'
            fi
        done
    done <members
    ((${#batches[@]})) || return 0
    manage_batches add user name=LOGINS account=KEY
    read_accounting
}

# read_note KEY: sets `origin` and `before`. An empty note is from before notes had content.
read_note() {
    read -r origin before <"$MADE/associations/$1" && return
    origin=made before=open
    [[ ${submits[$1]} != 0 || ${earlier_open[$1]:-} ]] || before=-1
}

# Root's association is Drover's to close only while its member is shut out.
is_to_be_open() {
    [[ ${wanted[$1]:-} || ($origin == found && ${accesses[${1%@*}]:-active} == active) ]]
}

# Fills `opened` and `unwanted`. A note comes before the closing and after the opening, so that no crash loses root's value.
sort_associations() {
    local key origin before
    opened=() unwanted=()
    for key in "$MADE"/associations/*; do
        key=${key##*/}
        [[ ${accesses[${key%@*}]:-} != faulty ]] || continue
        [[ -v submits[$key] ]] || { rm "$MADE/associations/$key" && continue; }
        read_note "$key"
        if is_to_be_open "$key"; then
            opened+=("$key")
            [[ $before == open || ${submits[$key]} != 0 ]] || submits_wanted[$key]=$before
        else
            unwanted+=("$key")
            [[ ${submits[$key]} == 0 && $before != open ]] || before=${submits[$key]}
            note "associations/$key" "$origin $before"
            [[ ${submits[$key]} == 0 ]] || submits_wanted[$key]=0
        fi
    done
}

open_and_close_associations() {
    local key value origin before
    local -A submits_wanted=() values=()
    sort_associations
    for value in "${submits_wanted[@]}"; do
        values[$value]=yes
    done
    for value in "${!values[@]}"; do
        for key in "${!submits_wanted[@]}"; do
            [[ ${submits_wanted[$key]} != "$value" ]] || batches[${key#*@}]+=,${key%@*}
        done
        manage_batches modify user where name=LOGINS account=KEY "$NO_PARTITION" set "MaxSubmitJobs=$value"
    done
    for key in "${opened[@]}"; do
        read_note "$key"
        if [[ ${wanted[$key]:-} ]]; then
            note "associations/$key" "$origin open"
        else
            rm "$MADE/associations/$key"
        fi
    done
}

# Root's choice stays, unless the member's first group has changed, or they have left the account that root chose.
set_default_accounts() {
    local login list last now
    local -A firsts=()
    while read -r login _ _ _ _ _ list; do
        [[ ${wanted[$login@${list%%,*}]:-} ]] || continue
        firsts[$login]=${list%%,*} last=${earlier_defaults[$login]:-$UNGROUPED} now=${defaults[$login]:-}
        [[ ! -s $MADE/defaults/$login ]] || last=$(<"$MADE/defaults/$login")
        [[ $last != "${firsts[$login]}" || ${newcomers[$login]:-} || " ${unwanted[*]} " == *" $login@$now "* ]] || continue
        [[ $now == "${firsts[$login]}" ]] || batches[${firsts[$login]}]+=,$login
    done <members
    manage_batches modify user where name=LOGINS set DefaultAccount=KEY
    for login in "${!firsts[@]}"; do
        note "defaults/$login" "${firsts[$login]}"
    done
    for login in "$MADE"/defaults/*; do
        [[ ${accesses[${login##*/}]:-} ]] || rm "$login"
    done
}

read_shut() {
    local account user partition submit
    list_accounting associations format=account,user,partition,maxsubmit
    while IFS='|' read -r account user partition submit; do
        [[ $partition || $submit != 0 ]] || shut[$user@$account]=yes
    done <listed
}

# slurmctld decides on sbatch from its own copy, which also has to know the member's uid. Fills `behind`.
controller_agrees() {
    local line key pattern=' Account=([^ ]+) UserName=([^ (]+)\(([0-9]+)\) Partition= .* MaxSubmitJobs=([0-9]*)'
    local -A open=()
    behind=()
    rows_of scontrol --oneliner show assoc_mgr flags=assoc >listed || no_answer
    while read -r line; do
        [[ $line =~ $pattern ]] || continue
        key=${BASH_REMATCH[2]}@${BASH_REMATCH[1]}
        [[ ${BASH_REMATCH[4]} == 0 ]] || open[$key]=${BASH_REMATCH[3]}
    done <listed
    for key in "${!wanted[@]}" "${unwanted[@]}"; do
        if [[ ${shut[$key]:-} ]]; then
            [[ ! ${open[$key]:-} ]] || behind+=("$key")
        else
            [[ ${open[$key]:-} == "${wanted[$key]:-}" ]] || behind+=("$key")
        fi
    done
    ((${#behind[@]} == 0))
}

# `busy` is keyed by uid, and by association.
read_jobs() {
    local uid user account
    busy=()
    queue --format '%U %u %a' >listed || no_answer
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

report_idle_members() {
    local login uid access
    while read -r login uid access _; do
        [[ $access != removing ]] || has_jobs "$login" "$uid" || echo "idle $login: no jobs are left"
    done <members
}

# A disabled member keeps theirs. Accounting lags and may still refuse; the next change then tries again.
delete_unused_associations() {
    local key login origin before
    for key in "${unwanted[@]}"; do
        login=${key%@*}
        read_note "$key"
        [[ $origin == made && ! ${busy[$key]:-} && ${accesses[$login]:-} != disabled ]] || continue
        [[ ${named[$login]:-} == Reservation* || ${named[${key#*@}]:-} == Reservation* ]] || batches[$login]+=,${key#*@}
    done
    for login in "${!batches[@]}"; do
        sacctmgr --immediate delete user where "name=$login" "account=${batches[$login]#,}" "$NO_PARTITION" &>/dev/null || true
    done
}

# Deleting an account would delete the accounts below it too, and end their jobs.
delete_unused_accounts() {
    local account child
    for child in "${!parents[@]}"; do
        [[ ! ${parents[$child]} ]] || named[${parents[$child]}]="the account $child"
    done
    for account in "$MADE"/accounts/*; do
        account=${account##*/}
        [[ ! ${accounts[$account]:-} ]] || continue
        [[ ! ${named[$account]:-} ]] || { echo "Slurm's account $account stays, for ${named[$account]}" && continue; }
        list_accounting associations where "account=$account" format=user
        [[ $(<listed) ]] || ! sacctmgr --immediate delete account where "name=$account" &>/dev/null || rm "$MADE/accounts/$account"
    done
}

delete_unused() {
    local -A named=()
    read_named_in_slurm named || no_answer
    delete_unused_associations
    delete_unused_accounts
}

mkdir -p "$MADE"/{accounts,associations,defaults}
read_members
read_accounting
set_up_accounts
add_associations
open_and_close_associations
set_default_accounts
read_shut
wait_until 20 controller_agrees || for key in "${behind[@]}"; do
    fault "${key%@*}" "slurmctld has not taken up the change to their association with ${key#*@}"
done
cancel_jobs
report_idle_members
delete_unused
print_limits || die "Accounting does not answer"
echo "Open associations: ${#wanted[@]}"
