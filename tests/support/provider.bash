# shellcheck disable=SC2154 # `checkout`, `code` and `body` are from the other support files
# Glewlwyd, a real OpenID Connect provider, over TLS on loopback with a database of its own. Under the name "localhost"
# it is another site than the console on 127.0.0.1.

# For setup_file, before start_console. Exports PROVIDER (its folder), PROVIDER_URL and Drover's oidc settings.
make_provider() {
    local port
    PROVIDER=$(mktemp --directory "${TMPDIR:-/var/tmp}/provider.XXXXXX")
    for port in $(shuf -n 20 -i "${DROVER_TEST_PORTS:-20000-29999}"); do
        port_taken "$port" || break
    done
    export PROVIDER PROVIDER_URL=https://localhost:$port
    export DROVER_OIDC_ISSUER=$PROVIDER_URL/api/oidc DROVER_OIDC_CA_FILE=$PROVIDER/certificate.pem
    export DROVER_OIDC_CLIENT_ID=drover DROVER_OIDC_CLIENT_SECRET=client-secret-$SRANDOM
    export DROVER_OIDC_SCOPES=openid DROVER_OIDC_TITLE='Example Lab'
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost \
        -addext subjectAltName=DNS:localhost -keyout "$PROVIDER/tls.key" -out "$DROVER_OIDC_CA_FILE" 2>/dev/null
    sed "s|@FOLDER@|$PROVIDER|g; s|@PORT@|$port|g" "$checkout/tests/support/provider.conf" >"$PROVIDER/conf"
    # Users get two more properties.
    sed 's/"data-format":{"picture"/"data-format":{"groups":{"multiple":true},"nickname":{},"picture"/' \
        /usr/share/dbconfig-common/data/glewlwyd/install/sqlite3 | sqlite3 -cmd 'pragma synchronous = off' "$PROVIDER/database"
    start_provider
    provider_log_in admin password
    provider_admin POST /mod/plugin/ "$(provider_plugin RS256)"
}

start_provider() {
    glewlwyd --config-file "$PROVIDER/conf" </dev/null >>"$PROVIDER/log" 2>&1 3>&- &
    echo $! >"$PROVIDER/pid"
    disown
    wait_until 30 provider_call nobody GET /../config --output /dev/null 2>/dev/null
}

stop_provider() {
    kill -KILL "$(<"$PROVIDER/pid")"
    wait_until 30 process_gone "$(<"$PROVIDER/pid")"
}

remove_provider() {
    process_gone "$(<"$PROVIDER/pid")" || stop_provider
    rm -rf "$PROVIDER"
}

# provider_call USER METHOD PATH [CURL_OPTION...]: with that user's cookies.
provider_call() {
    curl --silent --show-error --fail-with-body --noproxy '*' --max-time 60 --cacert "$PROVIDER/certificate.pem" \
        --cookie "$PROVIDER/$1.cookies" --cookie-jar "$PROVIDER/$1.cookies" --request "$2" "${@:4}" "$PROVIDER_URL/api$3"
}

provider_log_in() {
    provider_call "$1" POST /auth/ --json "$(jq -n --arg username "$1" --arg password "$2" '$ARGS.named')"
}

provider_admin() {
    provider_call admin "$1" "$2" --json "${3:-{\}}"
}

# provider_plugin RS256|ES256: the provider's settings, with a new key.
provider_plugin() {
    local type=rsa options=(-algorithm RSA)
    [[ $1 == RS256 ]] || type=ecdsa options=(-algorithm EC -pkeyopt ec_paramgen_curve:P-256)
    openssl genpkey -quiet "${options[@]}" -out "$PROVIDER/signing.key"
    jq --rawfile key "$PROVIDER/signing.key" --arg cert "$(openssl pkey -in "$PROVIDER/signing.key" -pubout)" \
        --arg iss "$DROVER_OIDC_ISSUER" --arg type "$type" '.parameters += {$key, $cert, $iss, "jwt-type": $type}' \
        "$checkout/tests/support/provider.json"
}

provider_rotate_key() {
    provider_admin PUT /mod/plugin/oidc "$(provider_plugin "$1")"
    provider_admin PUT /mod/plugin/oidc/reset/
}

# provider_client POST|PUT SECRET: registers the console, or changes its secret.
provider_client() {
    local path=/client/
    [[ $1 == POST ]] || path+=drover
    provider_admin "$1" "$path" "$(jq -n --arg client_secret "$2" --arg uri "$URL/sign-in/sso/callback" \
        '{client_id: "drover", name: "Drover", confidential: true, enabled: true, $client_secret, redirect_uri: [$uri],
          authorization_type: ["code"], token_endpoint_auth_method: ["client_secret_basic"], scope: []}')"
}

# provider_user USER NICKNAME [GROUP...]: makes or changes them. A new one is logged in there, and has consented.
provider_user() {
    local user
    user=$(jq -n --arg username "$1" --arg nickname "$2" \
        '{$username, $nickname, groups: $ARGS.positional, enabled: true, scope: ["openid", "g_profile"]}' --args "${@:3}")
    if [[ -e $PROVIDER/$1.cookies ]]; then
        provider_admin PUT "/user/$1" "$user"
        return
    fi
    provider_admin POST /user/ "$(jq --arg password "$PASSWORD" '. + {$password}' <<<"$user")"
    provider_log_in "$1" "$PASSWORD"
    provider_call "$1" PUT /auth/grant/drover --json '{"scope": "openid"}'
}

# visit_provider USER [QUERY]: begins a sign-in in that user's browser, and sets `answer` to the path that it comes back to.
visit_provider() {
    BROWSER_NAME=$1 browse "/sign-in/sso${2:-}"
    assert_code 303
    answer=$(provider_call "$1" GET "$(header location | sed "s|^$PROVIDER_URL/api||")&g_continue" --write-out '%{redirect_url}')
    assert_contains "$answer" "$URL/sign-in/sso/callback?"
    answer=${answer#"$URL"}
}

sso_sign_in() {
    rm -f "$CONSOLE/$1.cookies"
    visit_provider "$@"
    BROWSER_NAME=$1 browse "$answer"
}
