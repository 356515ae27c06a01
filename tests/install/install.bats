#!/usr/bin/env bats
# `make install`, and the command line's help.
bats_require_minimum_version 1.5.0
load ../support/all

install_to() {
    make --silent --directory "$checkout" install DESTDIR="$BATS_TEST_TMPDIR/a root" PREFIX="$1"
}

@test "every command has --help without a home, and a place in the man page and the manual" {
    local name names
    export DROVER_HOME=$BATS_TEST_TMPDIR/none
    names=$(drover --help | sed -nE 's/^  ([a-z-]+) .*/\1/p')
    assert_contains "$names" doctor
    for name in $names; do
        assert_contains "$(drover "$name" --help)" "Usage: drover $name"
        grep -qE "^\.BI? ${name//-/.-}( |$)" "$checkout/docs/drover.8" || fail "docs/drover.8 lacks $name"
        grep -qF "\`drover $name" "$checkout/docs/operator/settings.md" || fail "docs/operator/settings.md lacks $name"
    done
    assert_equal "$(drover token create --help)" "$(drover help token)"
    [[ $(drover --version) =~ ^drover\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
    run -2 drover doctor --role cook
    assert_contains "$output" '--role must be web or runner'
    run -2 drover help cook
    assert_equal "$(man --warnings --local-file "$checkout/docs/drover.8" 2>&1 >/dev/null)" ''
}

@test "make install writes PREFIX into the files, and the program finds its own beside it" {
    local root="$BATS_TEST_TMPDIR/a root"
    install_to /opt/drover
    grep -qx 'ExecStart=/opt/drover/bin/drover serve --role web' "$root/etc/systemd/system/drover-web.service"
    grep -q 'root /opt/drover/share/drover;' "$root/etc/nginx/sites-available/drover"
    refute grep -rIl -e @PREFIX@ -e "$root" -e "$checkout/" "$root" --exclude=drover.8
    diff --recursive "$checkout/docs" "$root/opt/drover/share/drover/docs"
    DROVER_HOME=$BATS_TEST_TMPDIR DROVER_DATABASE=host=$BATS_TEST_TMPDIR DROVER_PUBLIC_URL=http://127.0.0.1:0 \
        run -1 "$root/opt/drover/bin/drover" doctor
    assert_contains "$output" "ok      Shipped files  $root/opt/drover/share/drover"
}

@test "installing again keeps the settings and drops what an older version shipped" {
    local root="$BATS_TEST_TMPDIR/a root"
    install_to /usr/local
    echo 'web_workers = 3' >>"$root/etc/drover/drover.conf"
    touch "$root/usr/local/share/drover/sql/000_old.sql"
    install_to /usr/local
    assert_equal "$(tail -n 1 "$root/etc/drover/drover.conf")" 'web_workers = 3'
    [[ ! -e $root/usr/local/share/drover/sql/000_old.sql ]]
    run -2 install_to 'my folder'
    assert_contains "$output" 'PREFIX must be an absolute path'
}

@test "the shipped settings file loads, also with every line uncommented that has a value" {
    export DROVER_HOME=$BATS_TEST_TMPDIR
    sed -E 's/^#(oidc_client_secret =)$/\1 x/; s/^#(\w+ = .)/\1/' "$checkout/conf/install/drover.conf" >"$DROVER_HOME/drover.conf"
    drover routes >/dev/null
}
