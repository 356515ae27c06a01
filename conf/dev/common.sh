# shellcheck shell=bash
# What all the development scripts share.

checkout=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
export PATH=$PATH:/usr/sbin:/sbin

# Tests name the sanitized build here.
DROVER_PROGRAM=${DROVER_PROGRAM:-$checkout/build/drover}

drover() {
    "$DROVER_PROGRAM" "$@"
}

say() {
    printf '%s\n' "$*"
}

die() {
    say "$*" >&2
    exit 1
}

# wait_until SECONDS COMMAND...: repeats the command until it succeeds. It looks less often as time passes, so as not
# to take the processor from what it waits for.
wait_until() {
    local deadline=$((SECONDS + $1)) hundredths=2 pause
    until "${@:2}"; do
        if ((SECONDS > deadline)); then
            say "Waited $1 s in vain for: ${*:2}" >&2
            return 1
        fi
        hundredths=$((hundredths < 60 ? hundredths * 3 / 2 : 70))
        printf -v pause '0.%02d' "$hundredths"
        sleep "$pause"
    done
}

# A process that has ended but is not yet reaped counts as gone.
process_gone() {
    local stat
    { read -r stat <"/proc/${1:-0}/stat"; } 2>/dev/null || return 0
    [[ ${stat##*) } == [ZX]* ]]
}

port_taken() {
    [[ $(ss --no-header --listening --tcp --numeric "sport = :$1") ]]
}
