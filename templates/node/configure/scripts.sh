#!/bin/bash
# Makes the node's prologs and epilogs those in live/ and trial/. Each is replaced in one move.
# shellcheck source=../kit/common.sh
. kit/common.sh

folder=$STATE/job-scripts
owner=$(<owner)

check_interpreter() {
    local program argument
    read -r program argument _ < <(sed -n '1s/^#!//p' "$1")
    [[ -x $program ]] || die "${1##*/} needs $program, which is not on this node"
    # Slurm gives these scripts no PATH, so env looks only here.
    [[ $program != */env || $argument == [-/]* ]] || PATH=/usr/bin:/bin command -v "$argument" >/dev/null ||
        die "${1##*/} needs $argument, which is not in /usr/bin on this node. Slurm gives it no PATH"
}

for script in trial/*; do
    check_interpreter "$script"
done
install -d -m 755 "$folder" "$folder"/{run,live,trial}
install -d -m 700 -o "$owner" "$folder/results"
rm -f "$folder"/results/*
while read -r name; do
    put job-script.sh "$folder/run/$name" 755
    for kind in live trial; do
        if [[ -e $kind/$name ]]; then
            put "$kind/$name" "$folder/$kind/$name" 700 "$owner"
        else
            rm -f "$folder/$kind/$name"
        fi
    done
done <names
