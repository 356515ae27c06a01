#!/usr/bin/env bats
# `drover doctor`: each test breaks one thing and finds its fix named. tests/machines/package.bats does so for the units.
bats_require_minimum_version 1.5.0
load ../support/all

setup_file() {
    start_console
    wait_until 60 test -e "$DROVER_HOME/ssh/console_key"
}
teardown_file() { remove_console; }

teardown() {
    [[ ! ${frozen:-} ]] || kill -CONT "$frozen"
    [[ ! ${server:-} ]] || kill "$server"
    show_console_log
}

# assert_finding VERDICT TEXT FIX: in `output`, on two lines that follow each other.
assert_finding() {
    assert_contains "$(grep -A 1 "^$1 " <<<"$output" | grep -F -A 1 -- "$2" | grep '^ *Fix: ')" "$3" || fail "$output"
}

doctor_finds() {
    run drover doctor
    [[ $output == *"$1"* ]]
}

@test "a working console has no fault, and is told how to get the first password" {
    run -0 drover doctor
    assert_contains "$output" "$URL reaches the web workers"
    assert_contains "$output" 'It opens the 1 stored secret tried'
    assert_finding warning 'No operator has a password' 'drover password-link --user admin'
    set_password
    run -0 drover doctor
    assert_contains "$output" 'An operator can sign in'
}

@test "bad settings" {
    echo 'web_worker = 2' >"$BATS_TEST_TMPDIR/drover.conf"
    DROVER_HOME=$BATS_TEST_TMPDIR run -1 drover doctor
    assert_finding FAULT 'line 1: there is no setting "web_worker"' 'Mend that setting'
    DROVER_OPERATIONS=256 run -0 drover doctor
    assert_finding warning 'Postgres allows 200 connections' max_connections
}

@test "a database that is away, behind or ahead" {
    DROVER_DATABASE=host=$BATS_TEST_TMPDIR run -1 drover doctor
    assert_finding FAULT 'The database is not answering' 'Start Postgres'
    assert_contains "$output" '1 fault,'

    sql 'create database empty'
    DROVER_DATABASE="$(console_setting database) dbname=empty" run -1 drover doctor
    assert_finding FAULT 'It lacks migration 001_' 'drover migrate'

    sql "insert into migrations (name) values ('999_later.sql')"
    run drover doctor
    sql "delete from migrations where name = '999_later.sql'"
    assert_finding FAULT 'from a newer Drover' 'Install the newer Drover'
}

@test "a secret key that is missing, another's, or open to all" {
    export DROVER_SECRET_KEY=$BATS_TEST_TMPDIR/key
    run -1 drover doctor
    assert_finding FAULT 'No such file' "Put this database's own key at $DROVER_SECRET_KEY"
    head -c 32 /dev/urandom >"$DROVER_SECRET_KEY"
    chmod 644 "$DROVER_SECRET_KEY"
    run -1 drover doctor
    assert_finding FAULT 'does not open 1 of the 1 stored secrets' 'from a backup'
    assert_finding FAULT 'open to other users (mode 644)' "chmod go= $DROVER_SECRET_KEY"
}

@test "a shipped file that is changed or gone" {
    export DROVER_SHARE=$BATS_TEST_TMPDIR/usr/share/drover
    DESTDIR=$BATS_TEST_TMPDIR PREFIX=/usr "$checkout/conf/install/copy-files"
    run -0 drover doctor
    rm "$DROVER_SHARE/docs/operator/settings.md"
    echo >>"$DROVER_SHARE/static/logo.svg"
    run -1 drover doctor
    assert_finding FAULT 'docs/operator/settings.md, static/logo.svg' 'Install Drover again'
}

@test "no SSH client, no room on the disk, and a database whose clock is off" {
    run -1 env PATH=/nowhere "$DROVER_PROGRAM" doctor
    assert_finding FAULT 'SSH client' 'apt-get install openssh-client'

    DROVER_DATABASE=$(console_setting database) DROVER_HOME=$BATS_TEST_TMPDIR DROVER_PUBLIC_URL=$URL \
        run -1 unshare --map-root-user --mount sh -c 'mount -t tmpfs -o size=8m full "$DROVER_HOME" && "$DROVER_PROGRAM" doctor'
    assert_finding FAULT 'Only 8 MiB are free' 'Free or add space'

    sql "create schema fast; create function fast.clock_timestamp() returns timestamptz return now() + '1 hour'"
    PGOPTIONS='-c search_path=fast,pg_catalog,public' run -1 drover doctor
    assert_finding FAULT "ahead of this host's" 'timedatectl set-ntp true'
}

# serve_certificate DAYS NAME: a TLS server that is not Drover, at DROVER_PUBLIC_URL.
serve_certificate() {
    local file=$BATS_TEST_TMPDIR/tls
    [[ ! ${server:-} ]] || kill "$server"
    openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -noenc -subj "/CN=$2" -keyout "$file.key" -out "$file.csr"
    openssl x509 -req -in "$file.csr" -signkey "$file.key" -days "$1" -out "$file.pem"
    : >"$file.log"
    openssl s_server -www -accept 127.0.0.1:0 -cert "$file.pem" -key "$file.key" >>"$file.log" 2>&1 3>&- &
    server=$!
    wait_until 30 grep -q ^ACCEPT "$file.log"
    export DROVER_PUBLIC_URL
    DROVER_PUBLIC_URL=https://localhost:$(sed -n 's/^ACCEPT .*://p' "$file.log")
}

@test "a certificate that has expired, soon will, or is for another name, on a server that is not Drover" {
    serve_certificate 0 localhost
    run -1 drover doctor
    assert_finding FAULT 'It expired on' "Get a certificate for $DROVER_PUBLIC_URL"
    assert_finding FAULT 'not as Drover does' public_url
    serve_certificate 5 localhost
    run -1 drover doctor
    assert_finding warning 'It expires on' 'Get a certificate'
    serve_certificate 90 elsewhere
    run -1 drover doctor
    assert_finding FAULT 'for another name' 'Get a certificate'
}

@test "a runner that hangs, and a console that has stopped" {
    frozen=$(pgrep --parent "$(service_pid drover)" --exact drover-runner)
    kill -STOP "$frozen"
    DROVER_LEASE_SECONDS=2 wait_until 60 doctor_finds 'The runner has been silent'
    assert_finding FAULT 'The runner has been silent' 'Start the console again'
    kill -CONT "$frozen"
    frozen=''

    stop_console
    run -1 drover doctor
    assert_finding FAULT 'Nothing listens on' 'Start the console again'
    assert_finding FAULT "$URL does not answer" 'Start nginx'
}
