# shellcheck disable=SC2154 # `checkout` is from common.sh
# A console of the file's own. DROVER_* variables that are exported beforehand reach it.

# For setup_file. Exports CONSOLE (a folder that tests may write to), DROVER_HOME, URL and TOKEN (the admin's).
start_console() {
    CONSOLE=$("$checkout/tests/support/console" new)
    export CONSOLE DROVER_HOME=$CONSOLE/home
    resume_console
    TOKEN=$(drover token create --user admin)
    export TOKEN
}

# stop_console [SIGNAL]: nodes run on. resume_console starts it again, on the same port if that is still free.
stop_console() {
    "$checkout/tests/support/console" stop "$CONSOLE" "$@"
}

resume_console() {
    "$checkout/tests/support/console" start "$CONSOLE"
    URL=$(<"$CONSOLE/url")
    export URL
}

# For teardown_file. Fails if a sanitizer has reported.
remove_console() {
    [[ ! ${CONSOLE:-} ]] || "$checkout/tests/support/console" remove "$CONSOLE"
}

# For teardown: bats shows what this prints only if the test has failed.
show_console_log() {
    say '--- the end of the console log'
    grep -v ' GET .* 200 [0-9]* ms$' "$CONSOLE/log" | tail -n 20
}

console_setting() {
    sed -n "s/^$1 = //p" "$DROVER_HOME/drover.conf" | tail -n 1
}

# service_pid postgres|nginx|drover. The web workers and the runner are children of the last.
service_pid() {
    cut -d ' ' -f 1 "$(console_setting runtime)/$1.service"
}

# sql STATEMENTS: prints the rows bare, columns split by "|".
sql() {
    psql --no-psqlrc --quiet --no-align --tuples-only --set ON_ERROR_STOP=1 "$(console_setting database)" <<<"$1"
}

# has_rows "TABLE where ...": for wait_until.
has_rows() {
    [[ $(sql "select exists (select from $1)") == t ]]
}

# add_user NAME [PROJECT ROLE]: makes the project too if need be, and prints an API token.
add_user() {
    sql "insert into users (name) values ('$1')"
    if (($# > 1)); then
        sql "insert into projects (name) values ('$2') on conflict do nothing;
             insert into project_roles (project_id, user_id, role)
             select p.id, u.id, '$3' from projects p, users u where p.name = '$2' and u.name = '$1'"
    fi
    drover token create --user "$1"
}
