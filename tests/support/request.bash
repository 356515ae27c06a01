# shellcheck disable=SC2034,SC2154 # the variables are shared with the tests
# Requests with curl. Each sets `code`, `headers` and `body`, and follows no redirect.

PASSWORD='correct horse battery staple'

# request PATH [CURL_OPTION...]
request() {
    local answer=$CONSOLE/answer.$BASHPID
    : >"$answer"
    code=$(curl --silent --show-error --noproxy '*' --max-time 60 --globoff --path-as-is --header Expect: \
        --output "$answer" --dump-header "$answer.headers" --write-out '%{http_code}' "${@:2}" "$URL$1")
    body=$(tr -d '\0' <"$answer")
    headers=$(tr -d '\r' <"$answer.headers")
}

header() {
    sed -n "s/^$1: //Ip" <<<"$headers"
}

assert_code() {
    [[ $code == "$1" ]] || fail "expected status $1, found $code: ${body:0:3000}"
}

# api METHOD PATH [JSON [CURL_OPTION...]]: as the user of TOKEN. A PATH that does not start with /api/ is below the
# project `default`.
api() {
    local path=$2 data=()
    [[ $path == /api/* ]] || path=/api/v1/projects/default$path
    [[ ! ${3:-} ]] || data=(--header 'Content-Type: application/json' --data-binary "$3")
    request "$path" --request "$1" --header "Authorization: Bearer $TOKEN" "${data[@]}" "${@:4}" || return
    record_answer "$1" "$path"
}

# record_answer METHOD PATH. Bash writes a long line in pieces, so processes that run side by side cannot share a file.
record_answer() {
    printf '%s\t%s\t%s\t%s\n' "$1" "$2" "$code" "${body//[$'\t\n']/ }" >>"$CONSOLE/api-answers.$BASHPID"
}

# Holds every answer that `api` has had in this file against docs/openapi.yaml. An undescribed field is a fault.
assert_answers_match_openapi() {
    node "$checkout/tests/support/openapi.js" answers "$CONSOLE"/api-answers.*
}

# json FILTER: jq over the last answer.
json() {
    jq --raw-output --compact-output "$@" <<<"$body"
}

assert_json() {
    [[ $(json "$1") == "$2" ]] || fail "expected $1 to be $2 in: ${body:0:3000}"
}

# browse PATH [CURL_OPTION...]: with the cookies of the browser named in BROWSER_NAME.
browse() {
    local jar=$CONSOLE/${BROWSER_NAME:-first}.cookies
    # curl empties a jar before it writes it, and a request made side by side would then go out signed out.
    local next=$jar.$BASHPID
    request "$@" --cookie "$jar" --cookie-jar "$next" && mv "$next" "$jar"
}

# The value of the first input of this name on the last page.
input_value() {
    tr '\n' ' ' <<<"$body" | grep -oE "<input [^>]*name=\"$1\"[^>]*>" | sed -nE '1s/.* value="([^"]*)".*/\1/p' || true
}

# The last page as a reader sees it, on one line.
page_text() {
    tr '\n' ' ' <<<"$body" | sed -E "s/<[^>]*>/ /g; s/\s+/ /g; s/&quot;/\"/g; s/&#39;/'/g; s/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g"
}

# open_form PATH: loads the page and keeps its tokens for post_form.
open_form() {
    browse "$1"
    assert_code 200
    keep_form_tokens
}

# From the last page. They bind the next post to the previews on it.
keep_form_tokens() {
    mapfile -t form_tokens < <(
        printf '%s\n' "csrf_token=$(input_value csrf_token)" "submit_token=$(input_value submit_token)"
        grep -oP 'name="preview" value="\K\w+' <<<"$body" | sort -u | sed 's/^/preview=/'
    )
}

# post_form PATH [NAME=VALUE...]: calling it twice is a double submit.
post_form() {
    local field fields=()
    for field in "${form_tokens[@]}" "${@:2}"; do
        fields+=(--data-urlencode "$field")
    done
    browse "$1" "${fields[@]}"
}

# submit_form PATH [NAME=VALUE...]: for a form that posts to its own address. Opening a dialog wakes the collector,
# which may then find that a job has ended. Like a person, this confirms the new preview.
submit_form() {
    open_form "$1"
    post_form "$@"
    [[ $code != 409 || $body != *'changed since the preview'* ]] || confirm_form "$@"
}

# confirm_form PATH [NAME=VALUE...]: for the page that a post has answered with.
confirm_form() {
    keep_form_tokens
    post_form "$@"
}

follow_redirect() {
    assert_code 303
    browse "$(header location | sed "s|^$URL||")"
}

accept_link() {
    open_form "/${1#http://*/}"
    post_form /set-password "token=${1#*token=}" "password=$PASSWORD" "confirmation=$PASSWORD"
    assert_code 303
}

# set_password [USER]: through the one-time link, to PASSWORD.
set_password() {
    accept_link "$(drover password-link --user "${1:-admin}")"
}

# sign_in [USER]: sets the password first if there is none.
sign_in() {
    local user=${1:-admin}
    [[ $(sql "select password_hash is null from users where name = '$user'") == f ]] || set_password "$user"
    rm -f "$CONSOLE/${BROWSER_NAME:-first}.cookies"
    submit_form /sign-in "name=$user" "password=$PASSWORD"
    assert_code 303
}
