#!/bin/bash
# Hands the cluster's volumes to the service that keeps them mounted, and waits for it.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/volumes.sh
. kit/volumes.sh

# Release removes just these, and only if they are empty.
record_new_folders() {
    local folder=$1
    while [[ $folder && ! -e $folder ]]; do
        echo "$folder" >>"$STATE/made-folders"
        folder=${folder%/*}
    done
}

# A volume is looked at once: one that is mounted over its own folder changes what is seen there.
print_table() {
    local path type source options i asked=() table=()
    local -A known
    [[ ! -e $STATE/wanted-volumes ]] || { mapfile -t asked <"$STATE/wanted-volumes" && mapfile -t table <"$STATE/volumes"; }
    for ((i = 0; ${#asked[@]} == ${#table[@]} && i < ${#asked[@]}; i++)); do
        known[${asked[i]}]=${table[i]}
    done
    while read -r path type source options; do
        echo "${known["$path $type $source $options"]:-}" | grep . && continue
        if [[ $type == folder ]]; then
            type=folder:$(holder_of "$source") || die "The volume's folder $source is not on this machine"
        fi
        path=$(realpath -m -- "$path")
        record_new_folders "$path"
        echo "$path $type $source $options"
    done <wanted
}

has_settled() {
    { volumes_are_mounted || [[ -s /run/drover/mount-fault ]]; } && [[ ! -e $VOLUME_MOUNTING ]]
}

if differs wanted "$STATE/wanted-volumes"; then
    print_table >volumes
    put volumes "$STATE/volumes" 600
    put wanted "$STATE/wanted-volumes" 600
fi
rm -f /run/drover/mount-fault
service_ensure volumes
service_await volumes 150 has_settled
volumes_are_mounted || die "$(</run/drover/mount-fault)"
cut -d ' ' -f 1 "$STATE/volumes" | sed 's/^/Mounted /'
