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

supervisor_stop() {
    [[ ! -p /run/service/drover-$1/supervise/control ]] || s6-svc -d -wD -T 60000 "/run/service/drover-$1"
}
