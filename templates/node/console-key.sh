#!/bin/bash
# Gives the console's new key every line that its old one has, and with `removes` takes the old one's away. It comes
# without the kit, since a jump host runs it too, as a plain user. The console puts `old`, `new` and `removes` before it.
# shellcheck disable=SC2154
set -euo pipefail
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C

print_key_files() {
    local user=$1 home file
    home=$(getent passwd "$user" | cut -d : -f 6)
    for file in .ssh/authorized_keys{,2} /etc/ssh/drover{_keys,/console_keys}/%u \
        $(sshd -T 2>/dev/null | sed -n 's/^authorizedkeysfile //p'); do
        file=${file//%h/$home} && file=${file//%u/$user} && file=${file//%U/$(id -u "$user")}
        [[ $file == /* ]] && echo "$file" || echo "$home/$file"
    done
}

# sshd sees the whole old file or the whole new one, also after a power cut.
edit_file() {
    local file line content
    grep -qsF "$old" "$1" || return 0
    file=$(realpath "$1")
    content=$(<"$file")
    cp -p "$file" "$file.drover-new"
    while IFS= read -r line; do
        [[ $removes && $line == *"$old"* ]] || printf '%s\n' "$line"
        [[ $line != *"$old"* ]] || grep -qxF -- "${line//"$old"/$new}" <<<"$content" || printf '%s\n' "${line//"$old"/$new}"
    done <<<"$content" >"$file.drover-new"
    sync "$file.drover-new"
    mv -f "$file.drover-new" "$file"
    sync "${file%/*}"
}

# A release gives root the keys in earlier-root-keys back.
edit_files() {
    local file
    while read -r file; do
        edit_file "$file"
    done < <(
        ((EUID)) || { echo "$STATE/earlier-root-keys" && print_key_files root; }
        print_key_files "${SUDO_USER:-$(id -un)}"
    )
}

# A volume at /home hides the file that counts after the release. For a mount namespace of this script's own.
edit_files_under_volumes() {
    local path
    # shellcheck source=kit/volumes.sh
    . "$STATE/kit/volumes.sh"
    while read -r path _; do
        ! volume_is_mounted "$path" || umount --lazy --no-canonicalize --internal-only --no-mtab "$path"
    done <"$STATE/volumes"
    edit_files
}

main() {
    STATE=/var/lib/drover
    cd /
    if ((EUID == 0)) && [[ -d $STATE ]]; then
        exec 9>/run/drover.lock
        flock --wait 30 9 || { echo "An operation's step is running on it" >&2 && exit 1; }
    fi
    if ((EUID == 0)) && [[ -s $STATE/volumes ]]; then
        unshare --mount bash -euo pipefail -c "$(declare -f && declare -p old new removes STATE); edit_files_under_volumes"
    else
        edit_files
    fi
}

main </dev/null
