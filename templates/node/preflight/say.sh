# shellcheck shell=bash
# How facts are had and told. A fact is a line "name: value", and each line of a tool's own output is "name|text".
TIMED_OUT=124

say() {
    [[ -z $2 ]] || printf '%s: %s\n' "$1" "${2//$'\n'/ }"
}

# quote NAME: for standard input.
quote() {
    tr '\t' ' ' | awk -v name="$1" 'NF { print name "|" $0 }'
}

# bounded SECONDS COMMAND...: exits with TIMED_OUT at the limit, even where the command is stuck in a driver and cannot be
# killed.
bounded() {
    local result
    result=$(mktemp -d result.XXXXXX) && mkfifo "$result/status" || return
    local status pipe
    exec {pipe}<>"$result/status"
    {
        timeout -s KILL "$(($1 + 1))" "${@:2}" >"$result/output"
        echo $? >&"$pipe"
    } >/dev/null 2>&1 &
    read -rt "$1" -u "$pipe" status || status=$TIMED_OUT
    exec {pipe}>&-
    head -c "${OUTPUT_LIMIT:-8192}" "$result/output"
    return "$status"
}
