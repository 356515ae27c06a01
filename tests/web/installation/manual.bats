#!/usr/bin/env bats
# shellcheck disable=SC2154 # the variables are from support/
# The manual inside the console, and the commands that its first pages give.

load ../../support/all
load ../../support/manual

setup_file() {
    start_console
    sign_in
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

search_manual() {
    browse /docs --get --data-urlencode "q=$1"
}

first_hit() {
    grep -m 1 -oP 'href="\K[^"]+' <<<"${body#*manual-hits}"
}

@test "every link and anchor that the console shows in the manual leads somewhere, and every page is reached" {
    drover routes >"$CONSOLE/routes"
    node "$checkout/tests/support/crawl-manual.js" "$CONSOLE/first.cookies"
}

@test "the API reference shows a call's fields, their bounds and the objects that they name" {
    browse /docs/api-reference-clusters
    assert_contains "$(page_text)" 'Create a cluster POST /api/v1/projects/{project}/clusters'
    assert_contains "$(page_text)" 'workers required integer At least 1. At most 256.'
    assert_contains "$(page_text)" 'volumes required list of Mount'
    assert_contains "$body" 'id="mount-object"'
}

@test "search leads to the section, takes pasted quotes, and keeps the query text" {
    search_manual '“Controller not answering”?'
    assert_equal "$(first_hit)" /docs/troubleshooting#controller-not-answering
    search_manual 'lifecycle SCRIPT'
    assert_equal "$(first_hit)" /docs/creating-a-cluster#the-lifecycle-script
    search_manual '<b>nowhere</b>'
    assert_contains "$(page_text)" 'Search: <b>nowhere</b> No section has all of these words'
    assert_lacks "$body" '<b>'
    search_manual "$(printf 'x%.0s' {1..201})"
    assert_code 422
    assert_contains "$(page_text)" 'at most 200 characters'
}

@test "only pages of the table of contents and the examples are served" {
    local path
    for path in nothing faq.md ..%2FREADME examples/nothing examples/..%2Ffaq.md api-reference-nothing; do
        browse "/docs/$path"
        assert_code 404
    done
}

@test "the commands of Getting started and of Using the API work as written" {
    as_reader bash -e <<<"$(commands_in getting-started '# On your computer')" >"$CONSOLE/printed"
    assert_equal "$(tail -n 1 "$CONSOLE/printed")" "$(<"$CONSOLE/reader/.ssh/id_ed25519.pub")"
    cp "$CONSOLE/reader/.ssh/id_ed25519" "$CONSOLE/laptop.key"

    local calls
    calls=$(commands_in api | sed "s|http://127.0.0.1:8080|$URL|")
    as_reader bash -eo pipefail -c "${calls%%preview=*}"
    wait_for_status first Running

    run on_login first "set -e; $(commands_in getting-started '# On the login node')"
    assert_equal "$status: $output" "0: $output"
    assert_contains "$output" 'worker-2 has GPUs 0,1'
    assert_equal "$(grep -c ' first  *root ' <<<"$output")" 2

    as_reader bash -eo pipefail -c "$(head -n 2 <<<"$calls"; tail -n 2 <<<"$calls")"
    assert_equal "$(sql "select count(*) from operations where kind = 'scale-down'")" 1
}
