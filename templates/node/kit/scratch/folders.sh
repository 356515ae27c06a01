# shellcheck shell=bash
# Jobs' scratch folders, for root on a worker. A job has a claim: a file under its number that holds its folder's path.
# The parts of a heterogeneous job claim the same folder. Claims end with the boot, and a folder without one goes.
# shellcheck source=../common.sh
. "${BASH_SOURCE[0]%/*}/../common.sh"

SCRATCH=$STATE/scratch
# Each folder under a TmpFS that has been used in its place.
OTHER_SCRATCH=$STATE/other-scratch
CLAIMS=/run/drover/scratch
WORKERS_CONF=$STATE/slurmd/spool/conf-cache/slurm.conf
SBCAST_COMMAND=/usr/local/bin/sbcast
# So the next job finds the room free, unless there were very many files.
REMOVAL_WAIT_SECONDS=5

read_places() {
    places=("$SCRATCH")
    [[ ! -e $OTHER_SCRATCH ]] || mapfile -t -O 1 places <"$OTHER_SCRATCH"
}

# A TmpFS may be open to all, so somebody else may have made that name.
is_roots_folder() {
    [[ -d $1 && ! -L $1 && -O $1 ]]
}

# A volume may be on a local disk too, but other workers would take this one's folders for leftovers. A registered machine
# marks its volumes. On a local node they are the mounts outside the system's own folders.
is_on_volume() {
    local point
    point=$(findmnt --noheadings --first-only --output TARGET --target "$1")
    [[ -e /run/drover/volumes/${point//\//:} || -d /run/local && $point != /@(|tmp|var|var/*) ]]
}

is_on_local_disk() {
    [[ $(timeout --signal=KILL 5 stat --file-system --format=%T -- "$1") == @(ext2/ext3|xfs|btrfs|zfs|f2fs|overlayfs) ]] &&
        ! is_on_volume "$1"
}

# choose_place SLURM_CONF: sets `place`, under the admin's TmpFS if that will do.
choose_place() {
    local places setting=$'\n''[Tt][Mm][Pp][Ff][Ss]=(/[A-Za-z0-9_./-]*)'$'\n'
    if [[ $1$'\n' =~ $setting ]] && place=${BASH_REMATCH[1]%/}/drover-scratch && is_on_local_disk "${place%/*}/"; then
        [[ -e $place ]] || mkdir -m 711 "$place"
        read_places
        is_roots_folder "$place" && { [[ " ${places[*]} " == *" $place "* ]] || echo "$place" >>"$OTHER_SCRATCH"; } && return
    fi
    place=$SCRATCH
    [[ -d $place ]] || mkdir -m 711 "$place"
}

read_claims() {
    local claim folder
    declare -gA claimed=()
    for claim in "$CLAIMS"/[0-9]*; do
        ! read -r folder <"$claim" || claimed[$folder]=yes
    done
}

with_claims_locked() {
    [[ -d $CLAIMS ]] || install -d -m 755 "${CLAIMS%/*}" "$CLAIMS"
    # Whoever can open a file can lock it.
    [[ -e $CLAIMS/lock ]] || (umask 077 && : >>"$CLAIMS/lock")
    { flock --wait 30 7 && "$@"; } 7>>"$CLAIMS/lock"
}

# Frees the name at once, and needs no room on the disk.
set_aside() {
    rmdir -- "$1" 2>/dev/null || mv --no-target-directory -- "$1" "${1%/*}/ended.${1##*/}.$SRANDOM"
}

is_users() {
    [[ $(stat --format=%u "$1") == "$SLURM_JOB_UID" ]]
}

# A folder that is claimed is in use, by another part of the job, or by the job itself if slurmd has lost its records.
# The number of the first part is only srun's word, so it never leads to somebody else's folder.
claim_folder() {
    local place folder
    choose_place "$1" || return
    folder=$place/${SLURM_HET_JOB_ID:-$SLURM_JOB_ID}
    [[ ! -e $folder ]] || is_users "$folder" || folder=$place/$SLURM_JOB_ID
    read_claims
    if [[ -e $folder ]] && { [[ ! ${claimed[$folder]:-} ]] || ! is_users "$folder"; }; then
        set_aside "$folder" || return
    fi
    [[ -e $folder ]] || install -d -m 700 -o "$SLURM_JOB_UID" -g "$SLURM_JOB_GID" "$folder" || return
    umask 022
    echo "$folder" >"$CLAIMS/$SLURM_JOB_ID"
}

# For the prolog. Where slurm.conf lacks the task prolog, no job would learn of its folder.
make_scratch() {
    local conf
    conf=$(<"$WORKERS_CONF") && [[ $conf == *$'\n'"TaskProlog=$STATE/kit/scratch/"* ]] || return 0
    [[ -e $SBCAST_COMMAND ]] || ln -sf "$STATE/kit/scratch/sbcast.sh" "$SBCAST_COMMAND" || true
    with_claims_locked claim_folder "$conf"
}

# drop_claims JOB...
drop_claims() {
    local place folder places
    (($# == 0)) || rm -f -- "${@/#/$CLAIMS/}"
    read_claims
    read_places
    for place in "${places[@]}"; do
        is_roots_folder "$place" || continue
        for folder in "$place"/[0-9]*; do
            [[ ${claimed[$folder]:-} ]] || set_aside "$folder" || true
        done
    done
}

# end_scratch JOB...: also removes whatever else has no claim.
end_scratch() {
    local place places ended=() finished
    with_claims_locked drop_claims "$@" || return
    read_places
    for place in "${places[@]}"; do
        ! is_roots_folder "$place" || ended+=("$place"/ended.*)
    done
    ((${#ended[@]})) || return 0
    # In a session of its own, or Slurm would wait for it and then kill it. The pipe closes when it ends.
    exec {finished}< <(exec setsid "${BASH_SOURCE[0]%/*}/remove.sh" "${ended[@]}" </dev/null 2>/dev/null)
    read -rt "$REMOVAL_WAIT_SECONDS" -u "$finished" _ || true
}

# For a machine that is given back, once its jobs have ended.
remove_all_scratch() {
    local place places
    [[ $(readlink "$SBCAST_COMMAND") != "$STATE"/* ]] || rm "$SBCAST_COMMAND"
    read_places
    for place in "${places[@]}"; do
        is_roots_folder "$place" || continue
        "${BASH_SOURCE[0]%/*}/remove.sh" "$place"/[0-9]* "$place"/ended.* || return
        rmdir "$place" || true
    done
}
