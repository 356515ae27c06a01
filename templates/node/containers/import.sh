#!/bin/bash
# Starts an import unless it is under way, and tells how far it is; with the flag `stops`, ends it. The job's folder is
# under /run, so an import that a reboot cut short starts again. Lines of the form "name: value" are read by the console.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/containers/cache.sh
. kit/containers/cache.sh

job=/run/drover/imports/$(<draft)
draft=$(<volume)/containers/$(<draft)

has_ended() {
    flock --nonblock "$job/lock" true
}

start() {
    install -d -m 700 "$job"
    cp --parents name source volume draft kit/containers/{cache,unpack}.sh kit/squash.sh importer.sh "$job/"
    echo fetching >"$job/phase"
    : >"$job/wanted"
    (cd "$job" && exec 8>lock && flock 8 && exec setsid --fork bash importer.sh) >"$job/log" 2>&1
}

stop() {
    rm -f "$job/wanted"
    [[ ! -e $job/lock ]] || wait_until 100 has_ended || die 'The import has not stopped yet. It removes its draft when it does'
    [[ ! -e $draft ]] || (folder=${draft##*/} && cache_enter "$(<volume)" && cache_remove "$folder")
    rm -rf "$job"
    echo 'Nothing of the import is left'
}

if [[ -e stops ]]; then
    stop
    exit
fi
[[ -e $job/lock ]] || start
wait_until 1 has_ended && ended=yes || ended=''
phase=$(<"$job/phase")
tail -n 40 "$job/log"
if [[ $phase == cached ]]; then
    cat "$job/result"
elif [[ $ended ]]; then
    [[ $phase == failed ]] || die 'The importer was killed, perhaps for lack of memory'
    exit 1
elif size=$(timeout 3 du --summarize --human-readable "$draft" 2>/dev/null | cut -f 1); then
    echo "written: $size"
fi
echo "phase: $phase"
