# For a file that `own-network` runs: makes it a laptop without /dev/net/tun, with a stand-in internet in one more network namespace.
#
#   laptop     198.51.100.1, 2001:db8::1   a web server on port 8000 of all its addresses; a resolver on 127.0.0.53
#   internet   203.0.113.10 (www.test)     a pip index, a git repository and an apt archive, on port 80
#              203.0.113.99, 169.254.7.7, 2001:db8::2   the same on port 8000, and each answers /who with "internet"

in_internet() {
    nsenter --net="$INTERNET/namespace" "$@"
}

# start_server NAME COMMAND...: its output goes to INTERNET/NAME.log.
start_server() {
    "${@:2}" </dev/null >>"$INTERNET/$1.log" 2>&1 3>&- 4>&- &
    echo $! >>"$INTERNET/pids"
    disown
}

publish_wheel() (
    mkdir -p wheel/standin-1.0.dist-info www/simple/standin && cd wheel || exit
    echo 'print("imported standin")' >standin.py
    printf '%s\n' 'Metadata-Version: 2.1' 'Name: standin' 'Version: 1.0' >standin-1.0.dist-info/METADATA
    printf '%s\n' 'Wheel-Version: 1.0' 'Root-Is-Purelib: true' 'Tag: py3-none-any' >standin-1.0.dist-info/WHEEL
    touch standin-1.0.dist-info/RECORD
    /usr/bin/python3 -m zipfile --create ../www/simple/standin/standin-1.0-py3-none-any.whl ./*
)

publish_repository() {
    git init --quiet --initial-branch main source
    echo 'cloned standin' >source/README
    git -C source add README
    git -C source -c user.name=test -c user.email=test@example.invalid commit --quiet --message 'Add a README'
    git clone --quiet --bare source www/standin.git
    git -C www/standin.git update-server-info
}

# Only at http://mirror.invalid/ through a proxy: the web server takes a proxy's request for a path.
publish_package() {
    local archive=www/http:/mirror.invalid
    mkdir -p package/DEBIAN "$archive"
    printf '%s\n' 'Package: standin' 'Version: 1' 'Architecture: all' 'Maintainer: Test <test@example.invalid>' \
        'Description: stand-in' >package/DEBIAN/control
    dpkg-deb --build package "$archive/standin.deb" >/dev/null
    cat package/DEBIAN/control - >"$archive/Packages" <<END
Filename: ./standin.deb
Size: $(stat --format %s "$archive/standin.deb")
SHA256: $(sha256sum <"$archive/standin.deb" | cut -d ' ' -f 1)
END
}

link_internet() {
    touch namespace
    unshare --net=namespace ip link set lo up
    ip link add wifi type veth peer name uplink netns "$INTERNET/namespace"
    printf '%s\n' 'address add 198.51.100.1/24 dev wifi' 'address add 2001:db8::1/64 dev wifi nodad' 'link set wifi up' \
        'route add default via 198.51.100.2' | ip -batch -
    printf '%s\n' 'address add 198.51.100.2/24 dev uplink' 'address add 2001:db8::2/64 dev uplink nodad' \
        'address add '{203.0.113.10,203.0.113.99,169.254.7.7}' dev lo' 'link set uplink up' | in_internet ip -batch -
}

# Exports INTERNET, a folder.
start_internet() {
    local url serve=(/usr/bin/python3 -m http.server --bind :: --directory)
    [[ ${HAS_OWN_NETWORK:-} ]] || fail 'run this file with "make test SUITE=..."'
    export INTERNET=$BATS_FILE_TMPDIR/internet
    mkdir -p "$INTERNET"/{www,laptop}
    (cd "$INTERNET" && link_internet && publish_wheel && publish_repository && publish_package)
    [[ ! -d /dev/net ]] || mount -t tmpfs no-tun /dev/net
    unset https_proxy HTTPS_PROXY http_proxy no_proxy NO_PROXY
    echo internet >"$INTERNET/www/who"
    echo laptop >"$INTERNET/laptop/who"
    echo 'nameserver 127.0.0.53' >"$INTERNET/resolv.conf"
    mount --bind "$INTERNET/resolv.conf" /etc/resolv.conf
    start_server resolver /usr/sbin/dnsmasq --no-daemon --conf-file=/dev/null --no-resolv --no-hosts --log-queries \
        --bind-interfaces --listen-address 127.0.0.53 --local /#/ --host-record www.test,203.0.113.10
    start_server laptop "${serve[@]}" "$INTERNET/laptop" 8000
    start_server www nsenter --net="$INTERNET/namespace" "${serve[@]}" "$INTERNET/www" 80
    start_server www nsenter --net="$INTERNET/namespace" "${serve[@]}" "$INTERNET/www" 8000
    for url in www.test 127.0.0.53:8000 169.254.7.7:8000; do
        wait_until 60 curl --silent --fail --noproxy '*' --output /dev/null "http://$url/who"
    done
}

# For teardown_file.
remove_laptop() {
    [[ ${INTERNET:-} ]] || return 0
    xargs kill <"$INTERNET/pids"
    umount /etc/resolv.conf "$INTERNET/namespace"
    remove_console
}

show_laptop_logs() {
    show_console_log
    tail -n 20 "$DROVER_HOME/logs/local.log"
}

# fetch NODE HOST [CURL_OPTION...]: who answers there to a node of the cluster "demo".
fetch() {
    on_node demo "$1" curl --silent --max-time 20 "${@:3}" "http://$2/who"
}

reaches() {
    [[ $(fetch "$1" "$2") == internet ]]
}

# At once, and not by a time-out.
assert_refused() {
    local status=0
    fetch login "$1" || status=$?
    assert_equal "$1 $status" "$1 7"
}

restart_console() {
    stop_console
    resume_console
}

# The pids of this home's processes of that name: no other home's are in this network.
pids_of() {
    pgrep --ns $$ --nslist net --exact "$1"
}

has_no() {
    ! pids_of "$1"
}
