#!/usr/bin/env bats
# A console whose only way out is a proxy. This suite's files have a network and mounts of their own.
# shellcheck disable=SC2154 # variables of the support files
load support/all

setup_file() {
    [[ ${LAB:-} ]] || fail 'run this file with "make test", which gives it a network of its own'
    openssl req -x509 -newkey ed25519 -nodes -subj /CN=hooks.example.org -addext subjectAltName=DNS:hooks.example.org \
        -keyout "$LAB/key.pem" -out "$LAB/certificate.pem" 2>/dev/null
    cat "$LAB"/{key,certificate}.pem >"$LAB/server.pem"
    mount --bind "$LAB/certificate.pem" /etc/ssl/certs/ca-certificates.crt
    node "$checkout/tests/support/tls-proxy.js" 3128 "$LAB/server.pem" >"$LAB/proxy.log" 2>&1 3>&- 4>&- &
    https_proxy=http://127.0.0.1:3128 start_console
    wait_until 30 port_taken 3128
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

test_has_ended() {
    api GET /alert-deliveries
    json --exit-status '.items[0].finished_at' >/dev/null
}

# result_of NAME URL
result_of() {
    api POST /alert-channels "$(jq -nc --arg name "$1" --arg url "$2" '{$name, $url, kind: "webhook"}')"
    api POST "/alert-channels/$1/test"
    wait_until 60 test_has_ended
    json '.items[0].result'
}

@test "an HTTPS webhook goes through the proxy, and only to a server that is certified for its name" {
    assert_equal "$(result_of public https://hooks.example.org/token)" 'HTTP 200'
    assert_contains "$(result_of other https://inside.example.org/secret)" 'Through the proxy: SSL peer certificate'
    assert_contains "$(result_of near https://localhost/)" 'no public address'
    assert_contains "$(result_of plain http://hooks.example.org/plain)" 'resolve host'
    assert_equal "$(xargs <"$LAB/proxy.log")" 'tunnel hooks.example.org:443 request /token tunnel inside.example.org:443'
}
