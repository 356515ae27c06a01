#!/bin/bash
# What a live mount or unmount needs to know of one path. The file `check` names the function to run.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/volumes.sh
. kit/volumes.sh
# shellcheck source=../kit/slurm.sh
. kit/slurm.sh

HOLDERS_NAMED=5
asked=$(<path)
path=$(timeout 20 realpath -m -- "$asked") || path=$asked

is_mount_point() {
    local mounts
    count_mounts "$path"
    ((mounts > 0))
}

# `hides-nothing` is there where the path is the volume's own folder, or where an earlier attempt may have mounted it.
vacant() {
    [[ $path == "$asked" ]] || die "$asked is a link to $path. Choose a path without links."
    if [[ -e $path && ! -e hides-nothing ]]; then
        [[ -d $path ]] || die "$path is a file. Choose another path."
        ! is_mount_point || die "Something else is mounted at $path. Choose another path."
        [[ ! $(timeout 20 find "$path" -mindepth 1 -print -quit) ]] ||
            die "$path holds files, which the volume would hide. Move them, or choose another path."
    fi
    mkdir -p "${VOLUME_ARRIVING%/*}"
    echo "$path" >"$VOLUME_ARRIVING"
    echo "$path is free"
}

present() {
    is_mount_point || die "$path is not mounted"
    timeout 20 stat --file-system -- "$path" >/dev/null || die "$path does not answer"
    rm -f "$VOLUME_ARRIVING"
    echo "Mounted $path"
}

# By the links in /proc alone, so that a file server that hangs cannot hang this.
list_holders() {
    {
        find /proc/[0-9]*/{cwd,root,exe,fd} -maxdepth 1 \( -lname "$path" -o -lname "$path/*" \) || true
        grep -lF " $path/" /proc/[0-9]*/maps || true
    } 2>/dev/null | cut -d / -f 3 | sort -nu
}

describe_holder() {
    local name user job
    { name=$(<"/proc/$1/comm") && user=$(stat --format=%U "/proc/$1"); } 2>/dev/null || return 0
    job=$(grep -sazm 1 -E '^SLURM_JOB_ID=[0-9]+$' "/proc/$1/environ" | tr -d '\0') || true
    echo "${name//[^[:print:]]/?} (pid $1, user $user${job:+, job ${job#*=}})"
}

# refuse WORDS HOLDER...
refuse() {
    local summary holders=("${@:2}")
    printf '%s\n' "${holders[@]}"
    printf -v summary '%s, ' "${holders[@]:0:HOLDERS_NAMED}"
    ((${#holders[@]} <= HOLDERS_NAMED)) || summary+="and $((${#holders[@]} - HOLDERS_NAMED)) more"
    die "$1 ${summary%, }"
}

idle() {
    local pid holders inner
    mapfile -t holders < <(for pid in $(list_holders); do describe_holder "$pid"; done)
    ((${#holders[@]} == 0)) || refuse "$path is in use by" "${holders[@]}"
    inner=$(cut -d ' ' -f 5 /proc/self/mountinfo | awk -v top="$path/" 'index($0, top) == 1 && !found++')
    [[ ! $inner ]] || die "$path is in use by the mount at $inner"
    echo "Nothing uses $path"
}

# A job that waits, or is between two writes, has no file open. Slurm still knows where it works and what it runs.
unneeded() {
    local jobs job user paths needing=()
    idle
    [[ -e $STATE/enabled/slurmctld ]] || return 0
    jobs=$(rows_of squeue --all --Format='JobArrayID: ,UserName: ,WorkDir: ,StdIn: ,StdOut: ,StdErr: ,Container: ,Command: ') ||
        die "The controller does not answer, so it is not known whether a job needs $path"
    while read -r job user paths; do
        [[ " $paths " != *[\ =]"$asked"[/\ ]* ]] || needing+=("job $job of $user")
    done <<<"$jobs"
    ((${#needing[@]} == 0)) || refuse "$path is needed by" "${needing[@]}"
}

absent() {
    ! is_mount_point || { idle && die "$path is still mounted"; }
    echo "Unmounted $path"
}

try_unmount() {
    ! volume_is_mounted "$path" || complaint=$(timeout 30 umount --no-canonicalize "$path" 2>&1)
}

forget_volume() {
    local number
    number=$(awk -v path="$asked" '$1 == path { print NR }' "$STATE/wanted-volumes")
    [[ ! $number ]] || sed -i "${number}d" "$STATE/volumes" "$STATE/wanted-volumes"
}

# On a registered machine, whose service would mount it again meanwhile.
unmount() {
    # shellcheck source=../kit/service.sh
    . kit/service.sh
    trap 'supervisor_start volumes' EXIT
    supervisor_stop volumes
    wait_until 2 try_unmount || { idle && die "${complaint:-$path could not be unmounted in time}"; }
    forget_volume
    rm -f "$VOLUME_MARKS/${path//\//:}" "$VOLUME_ARRIVING"
    echo "Unmounted $path"
}

"$(<check)"
