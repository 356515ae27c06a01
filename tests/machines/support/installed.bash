# shellcheck disable=SC2154 # `checkout` is from common.sh
# A console that is installed on the machine "console". The usual helpers then work on it.

# shellcheck disable=SC2317 # it replaces the helper of common.sh
drover() {
    on_machine console runuser -u ops -- sudo drover "$@"
}

sql() {
    on_machine console runuser -u drover -- psql --no-psqlrc --quiet --no-align --tuples-only --set ON_ERROR_STOP=1 <<<"$1"
}

# apt_on_console ARGUMENT...: prints apt's output.
apt_on_console() {
    on_machine console env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes "$@" </dev/null 2>&1
}

# install_package DEB: prints apt's output.
install_package() {
    on_machine console sh -c 'cat >/var/tmp/drover.deb' <"$1"
    apt_on_console install /var/tmp/drover.deb
}

# use_console ADDRESS PORT: for setup_file. Requests go there by the machine's name, and trust only its certificate.
use_console() {
    export CONSOLE=$LAB/client CURL_HOME=$LAB/client URL=https://console:$2
    mkdir "$CONSOLE"
    printf '%s\n' "resolve = console:$2:$1" "cacert = $(machine_root console)/etc/drover/tls/certificate.pem" \
        >"$CURL_HOME/.curlrc"
    TOKEN=$(drover token create --user admin)
    export TOKEN
}

# later_package: prints the path of the built package as a later version, with one more migration.
later_package() {
    local tree=$LAB/later
    dpkg-deb --raw-extract "$checkout"/build/drover_*.deb "$tree"
    sed -i 's/^Version: .*/&+1/' "$tree/DEBIAN/control"
    echo 'create table later ()' >"$tree/usr/share/drover/sql/999_later.sql"
    dpkg-deb -Znone --build "$tree" "$tree.deb" >/dev/null
    echo "$tree.deb"
}

show_console_log() {
    say '--- the end of the console log'
    on_machine console journalctl --no-pager --lines 30 --unit 'drover*' || true
}
