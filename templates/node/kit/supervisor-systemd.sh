# shellcheck shell=bash
# Services as instances of drover@.service. At boot drover-boot.service starts them, once the firewall stands.

supervisor_install() {
    local unit
    for unit in drover@.service drover-boot.service; do
        differs "$STATE/kit/$unit" "/etc/systemd/system/$unit" || continue
        put "$STATE/kit/$unit" "/etc/systemd/system/$unit"
        systemctl daemon-reload
    done
    systemctl is-enabled --quiet drover-boot.service || systemctl enable --quiet drover-boot.service
}

supervisor_start() {
    local units=("${@/#/drover@}")
    systemctl start --no-block "${units[@]/%/.service}"
}

supervisor_stop() {
    systemctl stop "drover@$1.service"
}
