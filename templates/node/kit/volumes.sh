# shellcheck shell=bash
# Volumes on a registered machine. A line of $STATE/volumes is "PATH TYPE SOURCE OPTIONS". For a folder that is on the
# machine already, TYPE is "folder:" and the mount point that the folder was first seen under.

VOLUME_MARKS=/run/drover/volumes
# Holds the path of a volume that is being added to a running cluster, which no job relies on yet.
# shellcheck disable=SC2034
VOLUME_ARRIVING=/run/drover/volume-arriving
# Exists while the service mounts. A FUSE mount is in the kernel's table before it has reached its server.
# shellcheck disable=SC2034
VOLUME_MOUNTING=/run/drover/volume-mounting

# From the kernel's table, so that a file server that hangs cannot hang this.
count_mounts() {
    local point
    mounts=0
    while read -r _ _ _ _ point _; do
        [[ $point != "$1" ]] || mounts=$((mounts + 1))
    done </proc/self/mountinfo
}

# The mark holds how many mounts were at the path before Drover's, which tells its own from the operator's.
volume_is_mounted() {
    local mounts mark=$VOLUME_MARKS/${1//\//:}
    [[ -s $mark ]] && count_mounts "$1" && ((mounts > $(<"$mark")))
}

holder_of() {
    timeout 20 stat -- "$1/." >/dev/null && findmnt --noheadings --output TARGET --target "$1" | tail -n 1
}

# volume_mount PATH TYPE SOURCE OPTIONS
volume_mount() {
    local mounts how=(-t "$2")
    if [[ $2 == folder:* ]]; then
        # Or jobs would fill the empty folder below a mount of the operator's that has failed.
        [[ $(holder_of "$3") == "${2#folder:}" ]] || { echo "$3 is not there, or ${2#folder:} is not mounted" && return 1; }
        how=(-o bind)
    fi
    mkdir -p "$VOLUME_MARKS" "$1" || return
    count_mounts "$1"
    echo "$mounts" >"$VOLUME_MARKS/${1//\//:}"
    timeout --kill-after=5 60 mount "${how[@]}" -o "$4" --source "$3" --target "$1" ||
        { (($? != 124)) || echo "The mount did not finish in a minute" && return 1; }
}

# Sets `missing` to the first that is not.
volumes_are_mounted() {
    [[ -e $STATE/volumes ]] || return 0
    while read -r missing _; do
        volume_is_mounted "$missing" || return 1
    done <"$STATE/volumes"
}
