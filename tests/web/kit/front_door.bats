#!/usr/bin/env bats
# nginx's part: headers, static files, and the limits on size and rate.

load ../../support/all

setup_file() {
    DROVER_SIGN_IN_RATE=3 start_console
}

teardown_file() {
    remove_console
}

teardown() {
    show_console_log
}

# The first static file with this ending, as a URL's path.
static_path() {
    (cd "$checkout" && find static -name "*.$1" -printf '/%p\n' -quit)
}

@test "every answer has the security headers, once" {
    for path in /sign-in /healthz /absent /api/v1/projects/default/clusters "$(static_path css)" /static/absent.css; do
        request "$path"
        assert_equal "$path $(header x-content-type-options)" "$path nosniff"
        assert_contains "$(header content-security-policy)" "frame-ancestors 'none'"
        assert_equal "$(header server)" nginx
    done
    request /sign-in
    assert_contains "$(header content-security-policy)" "default-src '"
    assert_lacks "$(header content-security-policy)" unsafe
    assert_contains "$(header cache-control)" no-store
}

@test "a request's id is in its answer and in the log" {
    request '/absent?token=not-for-the-log'
    assert_code 404
    id=$(header x-request-id)
    wait_until 10 grep -qF "${id:?}" "$CONSOLE/log"
    assert_contains "$(grep -F "$id" "$CONSOLE/log")" 'GET /absent'
    refute grep not-for-the-log "$CONSOLE/log"
}

@test "static files have their type, are compressed and are revalidated" {
    for pair in js=text/javascript svg=image/svg+xml css=text/css; do
        request "$(static_path "${pair%=*}")" --compressed
        assert_code 200
        assert_contains "$(header content-type)" "${pair#*=}"
    done
    assert_equal "$(header content-encoding) $(header cache-control)" 'gzip no-cache'
    request "$(static_path css)" --header "If-None-Match: $(header etag)"
    assert_code 304
}

@test "nothing outside static/ is served" {
    for path in /static/ /static/../Makefile /static../Makefile /static/%2e%2e/Makefile /refusal/page.html; do
        request "$path"
        assert_equal "$path $code" "$path 404"
    done
}

@test "a body of 1 MiB is read, and one byte more is refused in the caller's format" {
    printf '{}%*s' $((1024 * 1024 - 2)) '' >"$BATS_TEST_TMPDIR/body"
    api POST /ssh-keys "@$BATS_TEST_TMPDIR/body"
    assert_code 422

    echo >>"$BATS_TEST_TMPDIR/body"
    api POST /ssh-keys "@$BATS_TEST_TMPDIR/body"
    assert_code 413
    assert_equal "$(header content-type)" application/problem+json
    assert_contains "$(json .detail)" '1 MiB'
    request /projects/default/ssh-keys --data-binary "@$BATS_TEST_TMPDIR/body"
    assert_code 413
    assert_contains "$(page_text)" 'at most 1 MiB'
}

@test "a burst of password attempts is cut off, and other requests go on" {
    open_form /sign-in
    for attempt in {1..10}; do
        post_form /sign-in "name=user$attempt" password=not-the-password
        [[ $code != 429 ]] || break
    done
    assert_code 429
    assert_equal "$(header retry-after)" 60
    assert_contains "$(page_text)" 'Too many requests'
    request /set-password --data token=x
    assert_code 429
    request /sign-in
    assert_code 200
}

@test "a burst of API calls is cut off with a problem" {
    stop_console
    DROVER_REQUEST_RATE=1 resume_console
    for _ in {1..30}; do
        api GET /clusters
        [[ $code != 429 ]] || break
    done
    assert_code 429
    assert_json .title 'Too many requests'
    assert_answers_match_openapi
}
