#!/bin/bash
# For enter.sh, when another script has the node's lock: takes the lock on descriptor 9, or fails after `seconds`.
# A script whose fence is no higher than `abandoned` belongs to work that is over, and is ended with all that it started.
# Any other has only lost its runner, and is waited for.
# shellcheck source=service.sh
. kit/service.sh
# shellcheck source=follow.sh
. kit/follow.sh

DPKG_SECONDS=20
declare -A victims=() sessions=()

# Fills `folders` with the working folders of the abandoned scripts, those that wait for the lock among them.
find_abandoned() {
    local folder fence
    folders=()
    for folder in /run/drover-step.*; do
        [[ $folder != "$DROVER_STEP" ]] || continue
        fence=$(cat "$folder/fence" 2>/dev/null) || continue
        [[ ! $fence =~ ^[1-9][0-9]{0,17}$ ]] || ((fence > $(<abandoned))) || folders+=("$folder")
    done
}

# Prints the ids of their enter.sh, and of whatever has kept the mark in its environment.
list_marked() {
    local folder process
    for folder in "${folders[@]}"; do
        for process in /proc/[0-9]*; do
            [[ ! $process/cwd -ef $folder || ! $process/fd/9 -ef /run/drover.lock ]] || echo "${process##*/}"
        done
        timeout 5 grep -lszxF "DROVER_STEP=$folder" /proc/[0-9]*/environ | cut -d / -f 3 || true
    done
}

# Fills `victims` with those, their descendants and all that share a session with one, each with its name.
find_victims() {
    local marked table pid parent session state name count=-1
    marked=$'\n'$(list_marked)$'\n'
    table=$(ps -eo pid=,ppid=,sid=,state=,comm=)
    victims=()
    while ((${#victims[@]} > count)); do
        count=${#victims[@]}
        while read -r pid parent session state name; do
            [[ $state != Z ]] || continue
            [[ $marked == *$'\n'"$pid"$'\n'* || -v victims[$parent] || -v sessions[$session] ]] || continue
            victims[$pid]=$name
            ((session <= 1)) || sessions[$session]=''
        done <<<"$table"
    done
}

has_no_dpkg() {
    find_victims
    [[ " ${victims[*]} " != *' dpkg '* ]]
}

# Succeeds if none was left to get the signal.
signal_victims() {
    find_victims
    ((${#victims[@]})) || return 0
    kill "-$1" "${!victims[@]}" 2>/dev/null || true
    return 1
}

end_abandoned() {
    local enabled
    wait_until "$DPKG_SECONDS" has_no_dpkg || true
    signal_victims TERM || wait_until 3 signal_victims 0 || wait_until 3 signal_victims KILL || true
    rm -rf --one-file-system "${folders[@]}"
    # It may have been between stopping a service and starting it again.
    enabled=("$STATE"/enabled/*)
    ((${#enabled[@]} == 0)) || supervisor_start "${enabled[@]##*/}" || true
    echo "Ended a script that earlier work had left running"
}

deadline=$((SECONDS + $(<seconds)))
shown=0
until flock --wait 1 9; do
    ((SECONDS < deadline)) || exit 1
    find_abandoned
    if ((${#folders[@]})); then
        end_abandoned
        continue
    fi
    for log in /run/drover-step.*/followed; do
        show_news "$log"
    done
done
