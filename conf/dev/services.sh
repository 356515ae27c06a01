# shellcheck shell=bash disable=SC2154 # `runtime` is from home.sh
# Servers that run in the background of a script and end with it.
#
# Each has a file with its process id, and a lock on that file which all its processes inherit. So a held lock proves
# that the id is still the service's, even after `kill -9` of the script that started it.

# service_start NAME STOP_SIGNAL [SETPRIV_OPTION...] -- COMMAND...
# In a session of its own it does not see Ctrl-C, so the script can stop the services in order.
service_start() {
    local file=$runtime/$1.service
    {
        flock 6
        setsid env --default-signal setpriv --pdeathsig "$2" "${@:3}" </dev/null 9>&- &
        echo "$! $2" >"$file"
    } 6>>"$file"
}

service_ended() {
    local pid
    read -r pid _ <"$runtime/$1.service"
    process_gone "$pid"
}

# service_await NAME COMMAND...: true once the command succeeds, false if the service ends first.
service_await() {
    wait_until 120 service_settled "$@" && ! service_ended "$1"
}

service_settled() {
    service_ended "$1" || "${@:2}"
}

service_stop() {
    local file=$runtime/$1.service pid signal
    [[ -e $file ]] || return 0
    if ! flock --nonblock "$file" true && read -r pid signal <"$file"; then
        if kill -s "$signal" "$pid" 2>/dev/null; then
            wait_until 30 process_gone "$pid" || true
        fi
        flock --timeout 1 "$file" true || kill -KILL -- "-$pid" 2>/dev/null || true
        flock --timeout 10 "$file" true || say "Some processes of $1 are still ending." >&2
    fi
    rm -f "$file"
}
