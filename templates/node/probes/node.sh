# shellcheck shell=bash
# What a node says of itself, as lines of "KIND FACTS". The question's words are how to read the GPUs (none, exporter,
# or nvidia-smi's fields) and then the mount paths.
declare -A stuck

# bounded NAME SECONDS COMMAND...: sets `output`. A command that hangs in a driver or on a mount cannot be killed, so
# it is not waited for, and not started again while it lasts.
bounded() {
    local stream status
    output=''
    [[ ! -v stuck[$1] ]] || ! kill -0 "${stuck[$1]}" 2>/dev/null || return 1
    unset 'stuck[$1]'
    exec {stream}< <(exec "${@:3}" 2>&1)
    IFS= read -rd '' -n 65536 -t "$2" -u "$stream" output
    status=$?
    exec {stream}<&-
    ((status > 128)) || return 0
    stuck[$1]=$!
    kill -KILL "$!" 2>/dev/null
    return 1
}

# tell KIND TEXT
tell() {
    local text=${2%$'\n'}
    [[ -z $text ]] || echo "$1 ${text//$'\n'/$'\n'$1 }"
}

report_machine() {
    local boot init uptime name amount
    read -r boot </proc/sys/kernel/random/boot_id
    read -r init </proc/1/stat
    read -ra init <<<"${init##*) }"
    read -r uptime _ </proc/uptime
    # The start of process 1 tells boots apart where machines share a kernel.
    echo "boot $boot-${init[19]} ${init[19]} $uptime"
    read -r amount </proc/stat
    echo "$amount"
    while read -r name amount _; do
        [[ $name != MemTotal: ]] || echo "memory-total $amount"
        [[ $name != MemAvailable: ]] || { echo "memory-available $amount" && break; }
    done </proc/meminfo
}

report_space() {
    local path
    bounded disk 3 stat --file-system --format='%S %b %a' /var/lib/drover && tell disk "$output"
    for path; do
        if bounded "$path" 2 stat --file-system --format='%S %b %a' -- "$path"; then
            [[ $(stat --format=%m -- "$path" 2>&1) != / ]] || output=unmounted
            tell "mount:$path" "$output"
        else
            echo "mount:$path hangs"
        fi
    done
}

# Slurm numbers GPUs by their files in /dev, and on many servers that is not nvidia-smi's order. The driver is asked
# only once. A simulated GPU's file is /dev/null.
report_places() {
    local line minor place file
    [[ -d /proc/driver/nvidia/gpus ]] || return 0
    if [[ ${minors:-} != *Minor* ]]; then
        bounded minors 3 env --chdir=/proc/driver/nvidia/gpus grep -r '^Device Minor' && minors=$output
    fi
    while read -r line; do
        minor=${line##*[[:space:]]} place=0
        [[ $minor == +([0-9]) && -c /dev/nvidia$minor && ! /dev/nvidia$minor -ef /dev/null ]] || continue
        for file in /dev/nvidia[0-9]*; do
            [[ $file != /dev/nvidia+([0-9]) ]] || place=$((place + (${file#/dev/nvidia} < minor)))
        done
        echo "place ${line%%/*} $place"
    done <<<"${minors:-}"
}

# The newest five lines of each GPU's each XID. Every kind has its first line sent before any has its second, which
# keeps a flood of some from hiding another.
report_xids() {
    dmesg 2>/dev/null | grep -a 'NVRM: Xid' | tac |
        awk 'match($0, /Xid [(][^)]*[)]: [0-9]+/) && (rank = ++seen[substr($0, RSTART, RLENGTH)]) <= 5 { print rank, "xid", $0 }' |
        sort --stable --key=1,1 | head -n 200 | cut -d ' ' -f 2-
}

report_gpus() {
    report_places
    ! grep -qsE '^ *[0-9]+: [0-9A-F]+:24B8 [0-9A-F]+:0000 0A' /proc/net/tcp /proc/net/tcp6 || echo 'exporter listens'
    report_xids
    [[ $1 != exporter ]] || return 0
    if bounded smi 12 nvidia-smi "--query-gpu=$1" --format=csv,noheader,nounits; then
        tell smi "$output"
    else
        echo 'smi-hangs 12'
    fi
}

answer() {
    echo "began $EPOCHREALTIME"
    report_machine
    report_space "${@:2}"
    [[ $1 == none ]] || report_gpus "$1"
    echo "ended $EPOCHREALTIME"
}
