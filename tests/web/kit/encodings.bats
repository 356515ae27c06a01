#!/usr/bin/env bats
# shellcheck disable=SC2154 # the variables are from support/
# Every reader of a user's bytes takes UTF-8, or what a byte order mark declares, and refuses the rest by its line.
# The runner is held, so no node starts.

load ../../support/all
load ../../support/create_form

REFUSAL='Line 3 is not UTF-8 text. Save the file as UTF-8'
MEMBERS=/clusters/demo/import-members

signal_runner() {
    pkill "-$1" -P "$(service_pid drover)" -x drover-runner
}

setup_file() {
    start_console
    wait_until 60 signal_runner STOP
    submit_cluster demo
    sql "update clusters set status = 'running'"
    sign_in
}

teardown_file() {
    sql "update operations set state = 'cancelled'"
    signal_runner CONT
    remove_console
}
teardown() { show_console_log; }

# save NAME LINE...: with printf's escapes.
save() {
    printf '%b\n' "${@:2}" >"$CONSOLE/$1"
}

# upload PATH FILE AREA: with text typed into the area beside the file input.
upload() {
    open_form "$1"
    browse "$1" --form-string "${form_tokens[0]}" --form-string "${form_tokens[1]}" \
        --form "upload=@$CONSOLE/$2" --form-string "$3=typed by Zoë"
}

# assert_refused_beside FILE_INPUT
assert_refused_beside() {
    assert_contains "$(field_fault "$1")" "$REFUSAL"
    assert_contains "$body" 'typed by Zoë'
    assert_lacks "$body" caf
}

@test "a UTF-8 script with one Latin-1 byte is refused by its line, and the editor keeps its text" {
    save mixed.sh '#!/bin/bash' 'echo déjà' '# caf\xE9'
    submit_create_form mixed --form "lifecycle_file=@$CONSOLE/mixed.sh" \
        --form-string $'lifecycle_script=#!/bin/sh\n# typed by Zoë'
    assert_code 422
    assert_refused_beside lifecycle_file
    assert_equal "$(sql "select count(*) from clusters where name = 'mixed'")" 0
}

@test "a script is read as its byte order mark declares, and without one only as UTF-8" {
    local encoding
    for encoding in UTF-8 UTF-16LE UTF-16BE UTF-32LE UTF-32BE; do
        printf '\xEF\xBB\xBF#!/bin/sh\r\necho déjà 😀\r\n' | iconv -f UTF-8 -t $encoding >"$CONSOLE/marked.sh"
        submit_create_form '' --form "lifecycle_file=@$CONSOLE/marked.sh"
        assert_contains "$body" $'#!/bin/sh\necho déjà 😀\n'
    done
    printf '#!/bin/sh\necho é\n' | iconv -f UTF-8 -t UTF-16LE >"$CONSOLE/unmarked.sh"
    submit_create_form '' --form "lifecycle_file=@$CONSOLE/unmarked.sh"
    assert_equal "$(field_fault lifecycle_file)" "${REFUSAL/3/1}"
}

@test "a catalog and both CSV imports refuse Windows-1252, in the console and the API" {
    save catalog.json '{"sites": [' '{"name": "lab", "provider": "pool",' '"title": "caf\xE9"}]}'
    save machines.csv address,switch 127.0.0.8,a '127.0.0.9,caf\xE9'
    save members.csv login,note ada,a 'bob,caf\xE9'
    local page call file area
    while read -r page call file area; do
        upload "$page" "$file" "$area"
        assert_refused_beside upload
        api POST "$call" "@$CONSOLE/$file"
        assert_code 422
        assert_contains "$(json '.errors[0].message')" "$REFUSAL"
    done <<EOT
/catalog/import /api/v1/catalog catalog.json text
/register-machines/csv /api/v1/machine-imports machines.csv file
/projects/default$MEMBERS $MEMBERS members.csv file
EOT
    assert_contains "$body" 'choose Save As and then CSV UTF-8'
}

@test "a JSON body and a form's field are refused by their line" {
    save site.json '{"name": "lab",' '"provider": "pool",' '"title": "caf\xE9"}'
    api POST /api/v1/sites "@$CONSOLE/site.json"
    assert_code 400
    assert_contains "$body" "$REFUSAL"
    submit_form /catalog/import "text=$(<"$CONSOLE/site.json")"
    assert_code 400
    assert_contains "$(page_text)" 'Line 3 of the field "text" is not UTF-8 text'
}

@test "drover.conf, a variable and a command's argument are refused too" {
    mkdir "$CONSOLE/other"
    save other/drover.conf 'web_workers = 2' '' '# caf\xE9'
    DROVER_HOME=$CONSOLE/other run drover routes
    assert_equal "$status $output" "1 drover: $CONSOLE/other/drover.conf: $REFUSAL"
    DROVER_OIDC_GROUPS_CLAIM=$'caf\xE9' run drover routes
    assert_equal "$status $output" '1 drover: DROVER_OIDC_GROUPS_CLAIM is not UTF-8 text'
    run drover token create --user admin --name $'caf\xE9'
    assert_contains "$status $output" 'is not UTF-8 text'
}
