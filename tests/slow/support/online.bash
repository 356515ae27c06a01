# shellcheck disable=SC2154 # DEBIAN, LAB and LAB_RESOLVER are from `isolate`
# One clean machine, "console", with the host's network and package sources. All that it runs must listen on loopback.

# make_online_machine FOLDER...: local nodes cannot keep their disks on an overlay, so these folders are real ones.
make_online_machine() {
    local root folder
    [[ ${LAB_IS_ONLINE:-} ]] || fail 'run this file with "make test-slow"'
    mknod --mode 666 /run/lab-fuse c 10 229
    mkdir "$LAB/machines"
    make_machine console
    root=$(machine_root console)
    cp "$DEBIAN/tree/etc/apt/sources.list" "$root/etc/apt"
    rm "$root/etc/apt/apt.conf.d/lab"
    echo "$LAB_RESOLVER" >"$root/etc/resolv.conf"
    ln -s /dev/null "$root/etc/systemd/system/ssh.service"
    machine_options=()
    for folder; do
        mkdir -p "$root$folder" "$LAB/disk${folder%/*}"
        cp --archive "$root$folder" "$LAB/disk$folder"
        machine_options+=(--bind "$LAB/disk$folder:$folder")
    done
}

boot_online_machine() {
    power_on console "${machine_options[@]}"
    wait_until 180 on_machine console systemctl is-active --quiet multi-user.target 2>/dev/null
    # A user namespace may mount /proc and /sys only where they are already there whole, as on a real host.
    on_machine console sh -c 'mkdir /dev/proc /dev/sys && mount -t proc proc /dev/proc && mount -t sysfs sysfs /dev/sys'
    apt_on_console update
}

free_port() {
    local port
    for port in $(shuf -n 20 -i "${DROVER_TEST_PORTS:-20000-29999}"); do
        port_taken "$port" || break
    done
    echo "$port"
}

# listen_on_loopback PORT: before nginx and Drover are installed.
listen_on_loopback() {
    on_machine console mkdir -p /etc/nginx/sites-enabled /etc/drover
    on_machine console tee /etc/nginx/sites-enabled/default </dev/null
    sed -e "s/^listen 443/listen 127.0.1.1:$1/" -e '/^listen [^1]/d' "$checkout/conf/install/listen.conf" |
        on_machine console tee /etc/drover/listen.conf >/dev/null
    sed "s|^#public_url = .*|public_url = https://console:$1|; s|^#local_outbound = .*|local_outbound = off|" \
        "$checkout/conf/install/drover.conf" |
        on_machine console tee /etc/drover/drover.conf >/dev/null
    echo force-confold | on_machine console tee /etc/dpkg/dpkg.cfg.d/keep-settings >/dev/null
}
