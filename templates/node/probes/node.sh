# shellcheck shell=bash
# What a node says of itself, as lines of "KIND FACTS". The question's words are how to read the GPUs (none, exporter,
# or nvidia-smi's fields), the settings of its health checks (or none), and then the mount paths.
declare -A stuck
# Without persistence mode every call of nvidia-smi starts the GPUs anew, which takes about 30 s for 8.
SMI_SECONDS=120 PERSISTENT_SMI_SECONDS=30 WAIT_SECONDS=8
DETAILS_FOLLOW=smi-details
HEALTH=/run/drover/health HEALTH_KEPT=/var/lib/drover/health
query='' details='' details_due=0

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

# The newest five lines of each kind of XID, for each GPU and NVSwitch. Every kind has its first line sent before any has
# its second, which keeps a flood of some from hiding another. One number may come as fatal and as harmless.
report_xids() {
    dmesg 2>/dev/null | grep -aE 'NVRM: Xid|: SXid' | tac | awk '
        /SXid [(][^)]*[)]: [0-9]+, (Severity|Data) / || !match($0, /Xid [(][^)]*[)]: [0-9]+/) { next }
        { kind = substr($0, RSTART, RLENGTH) SUBSEP ($0 ~ / Fatal[ ,]| to 0x[1-9]/) }
        (rank = ++seen[kind]) <= 5 { print rank, "xid", $0 }' |
        sort --stable --key=1,1 | head -n 200 | cut -d ' ' -f 2-
}

# smi KIND ARGUMENT...: sets `output` and tells it. A call that runs out of time ends the query.
smi() {
    local status=0
    output=$(timeout --signal=KILL "$SMI_SECONDS" nvidia-smi "${@:2}" --format=csv,noheader,nounits 2>&1) || status=$?
    ((status != 137)) || { echo "smi-hangs $SMI_SECONDS" && exit; }
    tell "$1" "$output"
}

# query_gpus FIELDS [details]. The details are calls of their own, since a driver refuses a whole call over one field
# that it does not know.
query_gpus() {
    local output=''
    [[ $1 == exporter ]] || smi smi "--query-gpu=$1"
    [[ ! -e /var/lib/drover/kit/slices.sh ]] ||
        tell mig "$(timeout --signal=KILL "$SMI_SECONDS" bash /var/lib/drover/kit/slices.sh report "$output")"
    [[ $2 ]] || return 0
    echo "$DETAILS_FOLLOW"
    smi remap --query-remapped-rows=gpu_bus_id,remapped_rows.pending,remapped_rows.failure
    smi fabric --query-gpu=pci.bus_id,persistence_mode,fabric.state,fabric.status
}

# The details change seldom, so they are read once a minute, but each time while they show trouble.
start_query() {
    local due=details
    ((SECONDS >= details_due)) || [[ $details =~ ,\ (Yes|1)$'\n'|Enabled,\ (In\ Progress|Not\ Started) ]] || due=''
    exec {query}< <(query_gpus "$1" "$due" 2>/dev/null)
    heard='' heard_at=$SECONDS asked=$1
}

finish_query() {
    exec {query}<&-
    query=''
    if [[ $heard == *"$DETAILS_FOLLOW"* ]]; then
        details=${heard#*"$DETAILS_FOLLOW"} details_due=$((SECONDS + 60))
        heard=${heard%%"$DETAILS_FOLLOW"*}
    fi
    echo "$heard$details"
    # It was begun while the exporter answered, so it has no figures.
    [[ $asked != exporter || $1 == exporter ]] || echo smi-slow
    details=${details%smi-hangs*}
}

# nvidia-smi may take longer than an answer may, so one query runs on from answer to answer. One that is stuck in the
# driver cannot be killed, and no other is started while it lasts.
report_query() {
    local more patience=$SMI_SECONDS
    [[ $query ]] || start_query "$1"
    IFS= read -rd '' -n $((131072 - ${#heard})) -t "$WAIT_SECONDS" -u "$query" more
    (($? > 128)) || { heard+=$more && finish_query "$1" && return; }
    [[ ! $more ]] || heard+=$more heard_at=$SECONDS
    [[ $details != *Enabled* || $details == *Disabled* ]] || patience=$PERSISTENT_SMI_SECONDS
    ((SECONDS - heard_at >= patience)) && echo "smi-hangs $patience" || echo smi-slow
}

# kit/services/slurmd.sh makes the folder once it has waited for real GPUs, and kit/gpus.sh writes the fault.
report_start() {
    [[ ! -e /var/lib/drover/cluster || -d /run/drover/containers ]] || echo 'slurmd awaited'
    [[ ! -e /run/drover/gpu-fault ]] || tell cuda "$(head -c 1000 /run/drover/gpu-fault 2>/dev/null)"
}

# The checks need their settings after a boot without the console, and on a full disk too. So there are two copies.
keep_health_settings() {
    local folder kept
    for folder in "$HEALTH" "$HEALTH_KEPT"; do
        kept=''
        [[ ! -s $folder/settings ]] || read -r kept <"$folder/settings"
        [[ $kept == "$1" ]] || { mkdir -p "$folder" && echo "$1" >"$folder/settings.new" && sync "$folder/settings.new" &&
            mv "$folder/settings.new" "$folder/settings"; } 2>/dev/null
    done
}

# From the files of kit/health/findings.sh. A round writes its findings before it says that it has run.
report_health() {
    local line file
    [[ $1 == none ]] || keep_health_settings "$1"
    [[ -s $HEALTH/settings ]] && read -r line <"$HEALTH/settings" || return 0
    echo "health-drains ${line%%,*}"
    [[ ! -s $HEALTH/in-place-of-prolog ]] || echo 'health-lacks prolog'
    [[ ! -e $HEALTH/ran ]] || { read -r line <"$HEALTH/ran" && echo "health-ran $line"; }
    for file in "$HEALTH"/failed/*; do
        [[ ! -e $file ]] || echo "health-failed ${file##*/}"
    done
    for file in "$HEALTH"/found/*; do
        [[ ! -s $file ]] || tell health-fault "$(head -n 64 "$file")"
    done
}

report_gpus() {
    report_places
    ! grep -qsE '^ *[0-9]+: [0-9A-F]+:24B8 [0-9A-F]+:0000 0A' /proc/net/tcp /proc/net/tcp6 || echo 'exporter listens'
    report_xids
    report_start
    report_query "$1"
}

# Whose sessions a reboot would end. Of the system's accounts, only one that has a terminal.
report_people() {
    bounded people 5 ps -eo uid=,tty=,user:32= || return 0
    echo "people $(awk '($1 >= 1000 || $2 ~ /^pts/) && !seen[$3]++ { printf "%s ", $3 }' <<<"$output")"
}

answer() {
    echo "began $EPOCHREALTIME"
    report_machine
    report_space "${@:3}"
    [[ ! -e /var/lib/drover/enabled/health ]] || report_health "$2"
    [[ -e /var/lib/drover/enabled/slurmd ]] || report_people
    [[ $1 == none ]] || report_gpus "$1"
    echo "ended $EPOCHREALTIME"
}
