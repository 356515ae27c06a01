# shellcheck shell=bash
# Questions to Slurm. Its commands can print a time-out, no rows, and still exit with 0, so silence proves nothing: an
# answer counts only if it has the heading that they print once the controller has replied.
# shellcheck source=common.sh
. "${BASH_SOURCE[0]%/*}/common.sh"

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

no_answer() {
    die "The controller does not answer"
}
