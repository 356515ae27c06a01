# shellcheck disable=SC2154 # variables of the other support files
# Faults that last: an operation may fail of them, and Retry must then mend it.

# suffer MISHAP NODE 'KIND STEP' COMMAND...: starts the operation, calls `MISHAP NODE` as the step begins, and waits for
# the end, which it leaves in `outcome`.
suffer() {
    stop_at "$3 start"
    "${@:4}"
    await_stop "$3 start"
    "$1" "$2"
    count_fault "$1" "$3 on $2"
    go_on_from "$3 start"
    outcome=$(next_event)
}

# assert_blames PART...: the operation has failed, and says why and what to do.
assert_blames() {
    local part
    assert_equal "$outcome" failed
    api GET "/operations/$operation"
    for part; do
        assert_contains "$(json .error)" "$part"
    done
    assert_json '.advice | length > 0' true
}

mend_by_retry() {
    retry_operation
    finish "$operation"
}

cut_off() {
    inside "$1" ip link set eth0 down
}

plug_in() {
    inside "$1" ip link set eth0 up
    # Slurm gives a silent worker no job until it has heard of it again.
    [[ $1 != worker-* ]] || wait_until 180 workers_are_open
}

# `cmp` is what a script calls before it replaces a file.
hang_command() {
    inside "$1" sh -c 'printf "%s\n" "#!/bin/sh" "exec sleep 3001" >/usr/local/sbin/cmp && chmod +x /usr/local/sbin/cmp'
}

command_hangs() {
    inside "$1" pgrep --full --exact 'sleep 3001' >/dev/null
}

unhang_command() {
    inside "$1" rm /usr/local/sbin/cmp
}

# The connection stays open, and nothing answers on it.
freeze_sshd() {
    inside "$1" sh -c 'pgrep ^sshd >/run/frozen && xargs kill -STOP </run/frozen'
}

thaw_sshd() {
    inside "$1" sh -c 'xargs kill -CONT </run/frozen'
}

# Moves all that the controller writes to a tmpfs inside the node, so that the host's disk is never filled.
give_small_disk() {
    inside controller bash -s <"$checkout/tests/faults/support/small-disk.sh"
    wait_until 120 inside login sinfo
}

fill_disk() {
    inside "$1" sh -c '[ "$(stat --file-system --format %T /mnt/small)" = tmpfs ] && ! cat /dev/zero 2>/dev/null >/mnt/small/filler'
}

free_disk() {
    inside "$1" rm -f /mnt/small/filler
}
