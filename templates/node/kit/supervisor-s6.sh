# shellcheck shell=bash
# Services under `s6-svscan /run/service`, on a node that runs the state folder's `boot` by itself.

supervisor_install() {
    [[ -d /run/service ]] || die "This node runs neither systemd nor s6, so Drover cannot start services on it"
}

supervisor_start() {
    local name added=()
    for name; do
        if [[ -p /run/service/drover-$name/supervise/control ]]; then
            s6-svc -u "/run/service/drover-$name"
        else
            added+=("/run/drover/s6/drover-$name")
        fi
    done
    ((${#added[@]})) || return 0
    # They are made aside and then linked, so that s6 never finds one without its `run`.
    mkdir -p "${added[@]}"
    for name in "${added[@]}"; do
        ln -sf "$STATE/kit/services/${name##*/drover-}.sh" "$name/run"
    done
    ln -sf "${added[@]}" /run/service/
    s6-svscanctl -a /run/service
}

# Not `s6-svc -d -wD`: for a service that is down it returns before it has sent the order, which can then undo a start.
supervisor_stop() {
    local service=/run/service/drover-$1 attempt
    [[ -p $service/supervise/control ]] || return 0
    # slurmctld 24.11 forgets a signal that comes while it reconfigures, so it is sent again.
    for attempt in {1..11}; do
        s6-svc -dt "$service" && s6-svwait -D -t 5000 "$service" 2>/dev/null && return
        # slurmdbd 24.11 can deadlock as it ends. Its records are in MariaDB, and slurmctld sends the rest again.
        [[ $1 != slurmdbd ]] || ((attempt < 3)) || s6-svc -k "$service"
    done
    s6-svwait -D -t 5000 "$service"
}
