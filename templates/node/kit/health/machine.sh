# shellcheck shell=bash
# The checks of a worker's InfiniBand ports, mounts, disks and clock. A local node has stand-ins for the functions that
# read them, in templates/local/gpu/machine.sh.
# shellcheck disable=SC2153,SC2154 # the variables of findings.sh and common.sh

ADAPTERS=/sys/class/infiniband
MOUNT_TABLE=/proc/self/mounts
PORTS_LATE_SECONDS=180
FLAPS_A_DAY=5
MOUNT_SECONDS=10
HANGS=137
SPACE='%S %b %a %c %d %n'
LEAST_BYTES=$((512 * 1024 * 1024)) LEAST_FILES=1000
# munge refuses a clock that is 300 s off, and the worker could then not even drain itself.
CLOCK_SECONDS=120

has_ports() {
    local known=("$BEST"/port-*)
    [[ -d $ADAPTERS || ${known[*]} ]]
}

# Sets `ports` to lines of KEY NAME STATE LINK DROPS RATE. An adapter's name may change with a boot, and its GUID does not.
list_ports() {
    local port layer guid state link drops rate adapter
    ports=()
    for port in "$ADAPTERS"/*/ports/*; do
        adapter=${port%/ports/*} drops=0
        read -r layer <"$port/link_layer" || return
        [[ $layer == InfiniBand ]] || continue
        read -r guid <"$adapter/node_guid" && read -r _ state <"$port/state" && read -r _ link <"$port/phys_state" || return
        [[ ! -e $port/counters/link_downed ]] || read -r drops <"$port/counters/link_downed"
        # A port without a link may refuse to give its rate.
        [[ $state == ACTIVE* ]] && read -r rate _ <"$port/rate" || rate=-
        ports+=("${guid//:/}-${port##*/} ${adapter##*/}/${port##*/} $state ${link// /} $drops $rate")
    done
}

# flaps KEY DROPS: the file has a line for each count of the last day, with when it was left behind.
flaps() {
    local file=$HEALTH/counts/flaps-$1 line old=() kept=()
    [[ $2 =~ $NUMBER ]] || return
    [[ ! -s $file ]] || mapfile -t old <"$file"
    for line in "${old[@]}"; do
        [[ $line == *' '* ]] || { ((line == $2)) && continue; } || line+=" $now"
        ((now - ${line#* } >= 86400 || ${line% *} > $2)) || kept+=("$line")
    done
    replace "$file" "${kept[@]}" "$2"
    ((${#kept[@]})) && (($2 - ${kept[0]% *} >= FLAPS_A_DAY))
}

# A port that has never been up on this machine has no cable.
check_ports() {
    local ports now line file key name state link drops rate best
    local -A seen=()
    list_ports || return
    read_now
    for line in "${ports[@]}"; do
        read -r key name state link drops rate <<<"$line"
        seen[$key]="$state $link"
        [[ $state != ACTIVE* || -s $BEST/port-$key ]] || echo "$name" >"$BEST/port-$key"
        [[ ! -s $BEST/port-$key ]] || ! flaps "$key" "$drops" ||
            found port-flaps "$name" "The InfiniBand port $name has gone down $FLAPS_A_DAY times or more in a day" "link_downed: $drops"
        [[ ${rate%.*} =~ $NUMBER ]] && falls_short "rate-$key" "${rate%.*}" &&
            found port-rate "$name" "The InfiniBand port $name runs at $rate Gb/s, down from $best"
    done
    for file in "$BEST"/port-*; do
        state=${seen[${file##*/port-}]:-absent}
        [[ $state != ACTIVE* ]] || continue
        read -r name <"$file" || continue
        if ((now < PORTS_LATE_SECONDS)); then
            found port-late "$name" "The InfiniBand port $name has not come up yet" "$state"
        elif [[ $state == *LinkUp ]]; then
            found subnet "$name" "The InfiniBand port $name has a link, but no subnet manager" "$state"
        else
            found port "$name" "The InfiniBand port $name is down" "$state"
        fi
    done
}

# Sets `mounts` to the volumes and the machine's own network file systems. Not to what users may mount, through FUSE.
list_mounts() {
    local point type volumes=''
    mounts=()
    [[ ! -s $STATE/volumes ]] || volumes=$'\n'$(<"$STATE/volumes")
    while read -r _ point type _; do
        printf -v point %b "${point//\\/\\0}"
        [[ $type != @(nfs|nfs4|lustre|gpfs|beegfs|ceph|cifs|smb3|wekafs) && $volumes != *$'\n'"$point "* ]] || mounts+=("$point")
    done <"$MOUNT_TABLE"
}

# A call that is stuck may not be killed. It keeps its lock, and no other is made meanwhile.
try_mount() {
    bounded "$MOUNT_SECONDS" flock --nonblock --conflict-exit-code "$HANGS" "$output.lock" stat --file-system -- "$1" 9>&-
}

# All at once, since one server may have many. A share that refuses root is no fault.
check_mounts() {
    local mounts index output pid pids=() stem=$HEALTH/scratch/mount
    list_mounts || return
    for index in "${!mounts[@]}"; do
        output=$stem${mounts[index]//\//:}
        try_mount "${mounts[index]}" &
        pids+=("$!")
    done
    for index in "${!mounts[@]}"; do
        output=$stem${mounts[index]//\//:} pid=${pids[index]}
        wait "$pid" && continue
        if (($? == HANGS)); then
            found mount "${mounts[index]}" "The mount ${mounts[index]} does not answer"
        elif [[ $(<"$output") == *@('Stale file handle'|'not connected'|'Input/output error'|'Host is down')* ]]; then
            found mount "${mounts[index]}" "The mount ${mounts[index]} cannot be read" "$(<"$output")"
        fi
    done
}

read_space() {
    bounded 10 stat --file-system --format="$SPACE" "$@"
}

# By what is left, since a large disk that is 99% full has ample room, and by its share, since a small one never has much.
check_disks() {
    local size blocks free files free_files path last=''
    read_space "$STATE" "$LOGS" /tmp || return
    while read -r size blocks free files free_files path; do
        [[ "$size$blocks$free$files$free_files" =~ ^[0-9]+$ && "$blocks $files" != "$last" ]] || continue
        last="$blocks $files"
        if ((free < LEAST_BYTES / size && free < blocks / 50)); then
            found disk "$path" "The disk that holds $path is full" "$((free * size / 1024 / 1024)) MiB are free"
        elif ((free_files < LEAST_FILES && free_files < files / 50)); then
            found disk "$path" "The disk that holds $path has room for no more files" "$free_files inodes are free"
        fi
    done <"$output"
}

# Sets `offset` to the least that the clock can be off from the controller's. Where a time server keeps this one right,
# the controller's is at fault, and that must not drain every worker.
read_clock_offset() {
    local asked=$EPOCHSECONDS theirs
    bounded 15 sdiag && [[ $(<"$output") =~ sdiag\ output\ at\ [^\(]*\(([0-9]+)\) ]] || return
    theirs=${BASH_REMATCH[1]}
    offset=$((theirs < asked ? asked - theirs : theirs > EPOCHSECONDS ? theirs - EPOCHSECONDS : 0))
    ((offset >= CLOCK_SECONDS)) && bounded 5 timedatectl show --property=NTPSynchronized --value || return 0
    [[ $(<"$output") != yes ]] || offset=0
}

check_clock() {
    local offset
    read_clock_offset || return
    ((offset < CLOCK_SECONDS)) || found clock all "Its clock is more than $CLOCK_SECONDS s off the controller's" "It is $offset s off"
}
