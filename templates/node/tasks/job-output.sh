#!/bin/bash
# Prints the end of a job's output. Files: uid, path.
#
# The owner chose the path, and may have made it a link to anything, so only the owner's rights ever open it.
# shellcheck source=../kit/common.sh
. kit/common.sh

# Runs as the owner, with the path on standard input. It checks what it has opened, since the name can change meanwhile.
read_end() {
    local path
    IFS= read -rd '' path
    [[ -e $path ]] || { echo "There is no such file, or the job's owner may not see it" && exit 1; }
    [[ -r $path ]] || { echo "The job's owner may not read this file" && exit 1; }
    [[ -f $path ]] && exec <"$path" && [[ -f /dev/stdin ]] && exec tail --bytes=65536
    echo 'This is not a plain file, so it is not read'
    exit 1
}

uid=$(<uid)
account=$(getent passwd "$uid") || die "The job's owner has no account on this node"
IFS=: read -r _ _ _ gid _ <<<"$account"
exec <path
cd /
exec setpriv --reuid "$uid" --regid "$gid" --init-groups --reset-env --no-new-privs \
    bash -c "$(declare -f read_end); read_end"
