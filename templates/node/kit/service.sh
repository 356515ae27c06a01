# shellcheck shell=bash
# Drover's services on a node. Each is a script in kit/services that stays in the foreground. A back end supervises
# them, and offers supervisor_install, supervisor_start NAME... and supervisor_stop NAME.
# shellcheck source=common.sh
. "${BASH_SOURCE[0]%/*}/common.sh"

if [[ -d /run/systemd/system ]]; then
    # shellcheck source=supervisor-systemd.sh
    . "${BASH_SOURCE[0]%/*}/supervisor-systemd.sh"
else
    # shellcheck source=supervisor-s6.sh
    . "${BASH_SOURCE[0]%/*}/supervisor-s6.sh"
fi

# For a step: gives the node the kit that came with it, and restarts nothing. Each file is whole on disk before a rename
# puts it in place, so a script that is running goes on reading its old one. Services come after what they load.
install_kit() {
    local fresh=$STATE/kit.new folder
    mkdir -p "$LOGS" "$STATE"/{enabled,outdated}
    if [[ ! -d $STATE/kit ]]; then
        # Nothing reads a first one yet. The end of the step syncs it, and a repeat mends one that was cut short.
        cp -r kit "$STATE/"
    elif ! diff -rq kit "$STATE/kit" >/dev/null; then
        rm -rf --one-file-system "$fresh"
        cp -r kit "$fresh"
        find "$fresh" -type f -exec sync {} +
        for folder in kit/ kit/*/; do
            mkdir -p "$STATE/$folder"
            find "$fresh/${folder#kit/}" -maxdepth 1 -type f -exec mv -f -t "$STATE/$folder" {} +
            sync "$STATE/$folder"
        done
        rm -r "$fresh"
    fi
    supervisor_install
}

# service_put NAME SOURCE TARGET [MODE [OWNER]]: `put` for a file that the service reads only at its start. The mark
# comes first, so that a step which is cut short still owes the restart when it is repeated.
service_put() {
    differs "$2" "$3" || return 0
    [[ ! -e $STATE/enabled/$1 ]] || : >"$STATE/outdated/$1"
    put "${@:2}"
}

# service_ensure NAME...: they run from now on, and after every boot. One that runs with its present files is left alone.
service_ensure() {
    local name
    for name; do
        [[ -e $STATE/enabled/$name ]] || : >"$STATE/enabled/$name"
        [[ -e $STATE/outdated/$name ]] || continue
        echo "Restarting $name"
        supervisor_stop "$name"
        rm "$STATE/outdated/$name"
    done
    supervisor_start "$@"
}

# service_await NAME SECONDS COMMAND...: ends the step with the service's log unless the command succeeds in time.
service_await() {
    wait_until "${@:2}" && return
    echo "The end of $LOGS/$1.log:"
    tail -n 25 "$LOGS/$1.log" || true
    die "$1 was not ready after $2 s"
}
