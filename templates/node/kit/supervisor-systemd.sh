# shellcheck shell=bash
# Services as instances of drover@.service. At boot drover-boot.service starts them, once the firewall stands.

supervisor_install() {
    local unit has_changed=false
    for unit in drover@.service drover-boot.service; do
        differs "$STATE/kit/$unit" "/etc/systemd/system/$unit" || continue
        put "$STATE/kit/$unit" "/etc/systemd/system/$unit"
        has_changed=true
    done
    ! $has_changed || systemctl daemon-reload
    systemctl is-enabled --quiet drover-boot.service || systemctl enable --quiet --no-reload drover-boot.service
}

supervisor_start() {
    local units=("${@/#/drover@}")
    systemctl start --no-block "${units[@]/%/.service}"
}

supervisor_stop() {
    systemctl stop "drover@$1.service"
}
