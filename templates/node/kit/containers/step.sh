#!/bin/bash
# What plugin.c has root do for a step with a container: step.sh fetch|save|end ARGUMENT...
# shellcheck source=../common.sh
. /var/lib/drover/kit/common.sh
umask 022
cd /

LAYERS=$STATE/layers
IDLE_DAYS=14
LEAST_FREE_PERCENT=25

# fetch JOB STEP: waits until the step's first task names a registry's image, or says that it needs none.
fetch() {
    local reference
    read -r -n 1024 reference || return 0
    exec "$STATE/kit/container.py" --share "$reference" "$@"
}

# save FOLDER UID:GID
save() {
    exec setpriv --reuid "${2%:*}" --regid "${2#*:}" --init-groups "$STATE/kit/container.py" --save "$1"
}

is_short_of_room() {
    (($(stat --file-system --format '100 * %a / %b' "$LAYERS") < LEAST_FREE_PERCENT))
}

# Moves aside what a user has not used for a while, and unpacked images if the disk fills. One that a named container
# lies on stays. Each step of the user's holds the lock, and waits for it only as long as these renames take.
discard_idle() {
    local user=$1 trash=$2 idle=(-mtime "+$((IDLE_DAYS - 1))") folder needed
    flock --nonblock 9 || return 0
    find "$user/steps" -mindepth 1 -maxdepth 1 -exec mv -t "$trash" --backup=numbered {} +
    find "$user/named" -mindepth 1 -maxdepth 1 "${idle[@]}" -exec mv -t "$trash" --backup=numbered {} +
    needed=$(find "$user/named" -mindepth 3 -maxdepth 3 -name image -printf '%l\n')
    ! is_short_of_room || idle=()
    while IFS= read -r -d '' folder; do
        grep -qxF -- "$folder" <<<"$needed" || mv -t "$trash" --backup=numbered -- "$folder"
    done < <(find "$user/images" -mindepth 1 -maxdepth 1 \( -name '.*' -o -true "${idle[@]}" \) -print0)
} 9<"$1"

# end FOLDER. Slurm may kill this, so it also removes the folders of steps that are gone.
end() {
    local user trash=$LAYERS/trash folder name ended=("$1")
    for folder in "$LAYERS"/[0-9]*/steps/*; do
        [[ -d /proc/${folder##*-} ]] || ended+=("$folder")
    done
    # A named container is idle from the end of its last step, which may have run for weeks.
    for folder in "${ended[@]}"; do
        name=$(readlink "$folder/name") || continue
        [[ $name == @(.*|*/*) ]] || touch --no-create --no-dereference -- "${folder%/steps/*}/named/$name" || true
    done
    rm -rf --one-file-system -- "${ended[@]}"
    is_short_of_room || [[ ! $(find "$trash" -maxdepth 0 -mmin -60 2>/dev/null) ]] || return 0
    install -d -m 700 "$trash"
    exec 8<"$trash"
    flock --nonblock 8 || return 0
    for user in "$LAYERS"/[0-9]*; do
        discard_idle "$user" "$trash"
        find "$trash" -mindepth 1 -maxdepth 1 -exec rm -rf --one-file-system -- {} +
    done
    touch "$trash"
}

"$@"
