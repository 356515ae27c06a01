# shellcheck shell=bash
# What the health checks have found. It is kept in memory, so a full disk loses nothing and a boot starts anew.
# probes/node.sh tells the console, and brings its settings. Times are seconds of uptime, since the clock may be at fault.

HEALTH=/run/drover/health
# The best that this machine has shown. It alone tells a link that has failed from one that was never there.
BEST=$STATE/health/best

# KIND HARM PATIENCE LASTS RESUME. A fault counts once it has been seen for PATIENCE seconds, and until LASTS seconds
# after it was last seen. One that rests on the past `yields` when a person resumes the worker. The worst comes first.
FAULTS=(
    'xid            hardware kills    0  999999999 stays'
    'switch-xid     hardware may-kill 0  999999999 stays'
    'gpu-reset      hardware kills    0  0         stays'
    'gpu-count      hardware may-kill 0  0         stays'
    'remap          hardware may-kill 0  0         stays'
    'ecc            hardware may-kill 0  0         stays'
    'fabric         hardware may-kill 8  0         stays'
    'fabric-manager hardware may-kill 30 0         yields'
    'nvlink         hardware may-kill 8  0         yields'
    'nvlink-errors  hardware may-kill 0  600       yields'
    'dcgm           hardware may-kill 0  600       yields'
    'port           hardware may-kill 8  0         yields'
    'port-flaps     hardware may-kill 0  0         yields'
    'port-rate      hardware none     8  0         yields'
    'pcie-replays   hardware none     0  600       yields'
    'pcie-width     hardware none     8  0         yields'
    'slowdown       hardware none     8  0         stays'
    'mount          other    none     8  0         stays'
    'disk           other    none     0  0         stays'
    'clock          other    none     8  0         stays'
    'subnet         other    none     30 0         yields'
    'port-late      starting none     0  0         yields'
)

read_now() {
    read -r now _ </proc/uptime
    now=${now%.*}
}

# Sets `drains`, `gpus_planned` and `hardware_xids`, a pattern. False until the console has sent them.
read_settings() {
    local file=$HEALTH/settings
    [[ -s $file ]] || file=$STATE/health/settings
    # shellcheck disable=SC2034 # for the checks
    [[ -s $file ]] && IFS=, read -r drains gpus_planned hardware_xids <"$file"
}

# replace FILE LINE...
replace() {
    local old=()
    [[ ! -e $1 ]] || mapfile -t old <"$1"
    [[ ! -e $1 || ${old[*]} != "${*:2}" ]] || return 0
    (($# > 1)) || { : >"$1" && return; }
    printf '%s\n' "${@:2}" >"$HEALTH/new.$BASHPID" && mv -f "$HEALTH/new.$BASHPID" "$1"
}

# Sets `kind`, `harm`, `patience`, `lasts` and `resume`.
read_traits() {
    local row
    for row in "${FAULTS[@]}"; do
        [[ $row != "$1 "* ]] || read -r _ kind harm patience lasts resume <<<"$row"
    done
}

# found FAULT SUBJECT WHAT [EVIDENCE]: for a check. SUBJECT is a GPU's address where it is one GPU's. WHAT becomes Slurm's
# reason, so figures that keep changing belong in EVIDENCE.
found() {
    local what=${3//[^[:print:]]/?} evidence=${4:--}
    evidence=${evidence//[^[:print:]]/ }
    sighted[$1$'\t'$2]=${what:0:200}$'\t'${evidence:0:400}
}

# conclude CHECK: keeps what it has `found`, in lines of
# FAULT SUBJECT SINCE SEEN sure|unsure KIND HARM RESUME WHAT EVIDENCE.
conclude() {
    local now line fault subject since seen certainty key kind harm patience lasts resume old=() lines=()
    local -A began=()
    read_now
    [[ ! -e $HEALTH/found/$1 ]] || mapfile -t old <"$HEALTH/found/$1"
    for line in "${old[@]}"; do
        IFS=$'\t' read -r fault subject since seen certainty _ <<<"$line"
        key=$fault$'\t'$subject
        began[$key]=$since
        read_traits "$fault"
        [[ ${sighted[$key]:-} ]] || ((now - seen >= lasts)) || lines+=("$line")
    done
    for key in "${!sighted[@]}"; do
        read_traits "${key%%$'\t'*}"
        since=${began[$key]:-$now}
        ((now - since >= patience)) && certainty=sure || certainty=unsure
        printf -v line '%s\t' "$key" "$since" "$now" "$certainty" "$kind" "$harm" "$resume"
        lines+=("$line${sighted[$key]}")
    done
    replace "$HEALTH/found/$1" "${lines[@]}"
}

# Sets `faults` to the sure ones, each as "FAULT WHAT", the worst first, and `doubts` to how many may yet become one.
read_faults() {
    local file row line fields lines=()
    faults=() doubts=0
    for file in "$HEALTH"/found/*; do
        [[ ! -s $file ]] || mapfile -t -O "${#lines[@]}" lines <"$file"
    done
    ((${#lines[@]})) || return 0
    mapfile -t lines < <(printf '%s\n' "${lines[@]}" | sort)
    for row in "${FAULTS[@]}"; do
        for line in "${lines[@]}"; do
            [[ $line == "${row%% *}"$'\t'* ]] || continue
            IFS=$'\t' read -ra fields <<<"$line"
            [[ ${fields[4]} == sure && ${fields[5]} != starting ]] || doubts=$((doubts + 1))
            [[ ${fields[4]} != sure ]] || faults+=("${fields[0]} ${fields[8]}")
        done
    done
}

# From now on the machine counts as sound with the links that it has.
forget_the_past() {
    local file lines
    rm -f "$BEST"/* "$HEALTH"/counts/*
    for file in "$HEALTH"/found/*; do
        mapfile -t lines < <(awk -F '\t' '$8 != "yields"' "$file")
        replace "$file" "${lines[@]}"
    done
}

# falls_short KEY NUMBER: of the highest that the machine has shown, which it sets as `best`.
falls_short() {
    best=0
    [[ ! -s $BEST/$1 ]] || read -r best <"$BEST/$1"
    (($2 <= best)) || echo "$2" >"$BEST/$1"
    (($2 < best))
}

# rises KEY COUNT LIMIT: whether a counter has grown by more than LIMIT a minute. It sets `rise`.
rises() {
    local now before=$2 at=0 file=$HEALTH/counts/$1
    read_now
    [[ ! -s $file ]] || read -r before at <"$file"
    ((at && now - at < 50 && $2 >= before)) || echo "$2 $now" >"$file"
    rise=$(($2 - before))
    ((rise * 60 > $3 * (now - at > 60 ? now - at : 60)))
}
