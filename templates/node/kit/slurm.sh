# shellcheck shell=bash
# Questions to Slurm. Its commands can print a time-out, no rows, and still exit with 0, so silence proves nothing: an
# answer counts only if it has the heading that they print once the controller has replied.
# shellcheck source=common.sh
. "${BASH_SOURCE[0]%/*}/common.sh"

# The states of a job that holds its nodes. To squeue, one that is paused by a signal is not RUNNING.
# shellcheck disable=SC2034 # for the scripts that load this
HOLDING=RUNNING,SUSPENDED,CONFIGURING,STOPPED,SIGNALING,RESIZING

# rows_of squeue|sinfo OPTION...: prints the rows without their heading. False where the controller did not answer.
rows_of() {
    local answer
    answer=$("$@") && [[ $answer ]] || return 1
    [[ $answer != *$'\n'* ]] || printf '%s\n' "${answer#*$'\n'}"
}

# queue OPTION...: squeue for every partition, with a row for each task of an array. A job's name is its %i, such as
# 812, 812_4 or 812+1: its %A may be the number of a whole array, or of a whole heterogeneous job.
queue() {
    rows_of squeue --all --array "$@"
}

# records_of partitions|nodes|reservations: a line for each. Where there is none, scontrol says so in words.
records_of() {
    local answer
    answer=$(scontrol --all --future --oneliner show "$1") && [[ $answer ]] || return 1
    [[ $answer == 'No '* ]] || printf '%s\n' "$answer"
}

# is_before_24 PROGRAM: 22.05 has faults that 24.11 is free of. The releases between are treated like 22.05.
is_before_24() {
    local version
    version=$("$1" -V)
    version=${version##* }
    ((${version%%.*} < 24))
}

no_answer() {
    die "The controller does not answer"
}

# setting_in RECORD KEY: sets `value`, which is empty where the record has none.
# shellcheck disable=SC2034 # for the caller
setting_in() {
    value=''
    [[ ! " $1" =~ \ $2=([^ ]*) || ${BASH_REMATCH[1]} == '(null)' ]] || value=${BASH_REMATCH[1]}
}

with_commas() {
    local IFS=,
    echo "$*"
}

# names_in HOSTLIST...: each name once, on a line of its own.
names_in() {
    [[ ! $* ]] || scontrol show hostnames "$(with_commas "$@")" | awk '!seen[$0]++'
}
