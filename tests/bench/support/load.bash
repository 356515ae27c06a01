# shellcheck disable=SC2154 # `rounds` is from bench.bash
# Pages under load from wrk, beside an nginx that serves the same bytes as a file.

load_seconds=${LOAD_SECONDS:-3}

session_cookie() {
    awk '$6 ~ /^drover_session/ { print "Cookie: " $6 "=" $7 }' "$CONSOLE/first.cookies"
}

# load URL CONNECTIONS SECONDS: prints requests a second, requests and errors.
load() {
    wrk --threads 1 --connections "$2" --duration "$3" --timeout 10s --header "$(session_cookie)" "$1" | awk '
        /requests in/ { requests = $1 }
        /Non-2xx/ { errors += $NF }
        /Socket errors/ { errors += $4 + $6 + $8 + $10 }
        /Requests\/sec/ { printf "%.0f %d %d\n", $2, requests, errors }'
}

rate_of() {
    local rate errors
    read -r rate _ errors < <(load "$1" 16 "$load_seconds")
    ((errors == 0)) || die "$1 gave $errors errors."
    echo "$rate"
}

# page_rate PATH: requests a second at 16 connections. wrk would count a redirect to the sign-in page as an answer.
page_rate() {
    browse "$1"
    assert_code 200
    median_of rate_of "$URL$1"
}

# static_rate PATH: the same, for the page's bytes as a file. The nginx has the console's main configuration.
static_rate() (
    folder=$(mktemp --directory "$CONSOLE/static.XXXXXX")
    port=$(shuf -n 20 -i 30000-32000 | while read -r port; do port_taken "$port" || echo "$port"; done | tail -n 1)
    browse "$1"
    printf '%s\n' "$body" >"$folder/page.html"
    echo "server { listen 127.0.0.1:$port; root .; sendfile on; }" >"$folder/site.conf"
    { ((EUID != 0)) || echo 'user root;'; cat "$checkout/conf/dev/nginx.conf"; } >"$folder/nginx.conf"
    nginx -e stderr -p "$folder" -c nginx.conf >&2 &
    trap 'kill $!' EXIT
    wait_until 30 port_taken "$port"
    median_of rate_of "http://127.0.0.1:$port/page.html"
)

# report_share LABEL RATE STATIC_RATE AIM
report_share() {
    printf '%-52s %6d a second  static file: %d  %s%% (at least %s%%)\n' "$1" "$2" "$3" "$(ratio $((100 * $2)) "$3")" "$4"
}

# report_slowdown LABEL RATE RATE_AT_A_TENTH
report_slowdown() {
    printf '%-52s %6d a second  %s times slower than a tenth of the rows (at most 3)\n' "$1" "$2" "$(ratio "$3" "$2")"
}
