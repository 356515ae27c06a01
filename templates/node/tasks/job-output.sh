#!/bin/bash
# Prints the end of a file that a job wrote. Files: uid; paths, one a line with printf's escapes; search, a pattern for
# when none of them is right; since, the run's start in seconds.
#
# The answer is "SIZE MODIFIED", the path and the file's end, with a NUL after each of the first two.
#
# The owner chose the path, and may have made it a link to anything, so only the owner's rights ever open it.
# shellcheck source=../kit/common.sh
. kit/common.sh

refuse() {
    echo "$1"
    exit 1
}

# The file server's clock may be a little behind the controller's.
is_of_this_run() {
    [[ -f $1 ]] && (($(stat --dereference --format=%Y -- "$1") + 5 >= since))
}

# Sets `path`. Another job may have left a file under one of the names, so one that has changed since the start wins.
choose_path() {
    local found=() IFS=
    for path in "${paths[@]}"; do
        is_of_this_run "$path" && return
    done
    for path in $search; do
        [[ -O $path ]] && is_of_this_run "$path" && found+=("$path")
    done
    path=${found[0]-}
    ((${#found[@]} == 1)) && return
    for path in "${paths[@]}"; do
        [[ -e $path ]] && return
    done
    refuse "There is no such file, or the job's owner may not see it"
}

# Runs as the owner. It checks what it has opened, since the name can change meanwhile. Progress bars print much that
# they then write over, so of those it sends more.
read_end() {
    local since search paths=() path bytes=65536
    read -r since
    IFS= read -rd '' search
    while IFS= read -r path; do
        printf -v path %b "$path"
        paths+=("$path")
    done
    choose_path
    [[ ! $path -ef /dev/null ]] || refuse 'The job throws this away: it goes to /dev/null'
    [[ -r $path ]] || refuse "The job's owner may not read this file"
    { [[ -f $path ]] && exec <"$path" && [[ -f /dev/stdin ]]; } || refuse 'This is not a plain file, so it is not read'
    ! tail --bytes=$bytes /dev/stdin | grep -qa $'[\r\b\e]' || bytes=1048576
    printf '%s\0%s\0' "$(stat --format='%s %Y' -)" "$path"
    exec tail --bytes=$bytes
}

uid=$(<uid)
account=$(getent passwd "$uid") || die "The job's owner has no account on this node"
IFS=: read -r _ _ _ gid _ <<<"$account"
{ echo "$(<since)" && cat search && printf '\0' && cat paths; } >request
exec <request
cd /
exec setpriv --reuid "$uid" --regid "$gid" --init-groups --reset-env --no-new-privs \
    bash -c "$(declare -f refuse is_of_this_run choose_path read_end); read_end"
