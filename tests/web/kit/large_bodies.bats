#!/usr/bin/env bats
# nginx takes in a large body only from someone who may send it.
# shellcheck disable=SC2154 # variables of the support files
load ../../support/all

UPLOAD=/api/v1/images/v1-slurm23.11-ubuntu24.04/files/tool.deb
FORM=/catalog/images/v1-slurm23.11-ubuntu24.04/files

setup_file() {
    start_console
    VIEWER=$(add_user vera default viewer)
    export VIEWER
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

# answer_to_head METHOD PATH HEADER...: the status that comes while none of the body has been sent.
answer_to_head() {
    local status=none
    exec 8<>"/dev/tcp/127.0.0.1/${URL##*:}"
    printf '%s\r\n' "$1 $2 HTTP/1.1" 'Host: console' 'Expect: 100-continue' "${@:3}" '' >&8
    read -rt 30 _ status _ <&8 || true
    exec 8>&-
    echo "$status"
}

@test "an upload from someone who is signed out is refused before its body" {
    assert_equal "$(answer_to_head PUT $UPLOAD 'Content-Length: 99000000')" 401
    assert_equal "$(answer_to_head PUT $UPLOAD 'Transfer-Encoding: chunked')" 401
    assert_equal "$(answer_to_head POST $FORM 'Content-Length: 99000000')" 401
    assert_equal "$(answer_to_head PUT $UPLOAD 'Content-Length: 99000000' 'Authorization: Bearer wrong')" 401
}

@test "so is one from someone who is no operator, whatever its method or path" {
    local bearer="Authorization: Bearer $VIEWER"
    assert_equal "$(answer_to_head PUT $UPLOAD 'Content-Length: 99000000' "$bearer")" 403
    assert_equal "$(answer_to_head POST $UPLOAD 'Content-Length: 99000000' "$bearer")" 403
    assert_equal "$(answer_to_head PUT "${UPLOAD%/*}" 'Transfer-Encoding: chunked' "$bearer")" 403
    assert_equal "$(answer_to_head GET $FORM 'Content-Length: 99000000')" 413
    assert_equal "$(answer_to_head PUT $UPLOAD 'Content-Length: 99000000' "Authorization: Bearer $TOKEN")" 100
}

@test "every other route refuses a body that would go to disk in the same way" {
    assert_equal "$(answer_to_head POST /api/v1/catalog 'Content-Length: 900000')" 401
    assert_equal "$(answer_to_head POST /no/such/page 'Content-Length: 900000')" 401
    assert_equal "$(answer_to_head POST /api/v1/machine-imports 'Content-Length: 500000' "Authorization: Bearer $VIEWER")" 403
}

@test "the refusal is in the caller's format" {
    head -c 2M /dev/zero >"$BATS_TEST_TMPDIR/body"
    request $UPLOAD --upload-file "$BATS_TEST_TMPDIR/body"
    assert_json .status 401
    assert_equal "$(header www-authenticate)" Bearer
    request $FORM --form "file=@$BATS_TEST_TMPDIR/body"
    assert_contains "$(page_text)" 'Sign in'
    api PUT $UPLOAD "@$BATS_TEST_TMPDIR/body"
    assert_code 422
}
