# shellcheck disable=SC2154,SC2034 # variables of the other support files
# Running the manual's commands as they are printed.

# commands_in PAGE [FIRST_LINE]: the page's shell blocks; only those that start with this line, if it is given.
commands_in() {
    awk -v first="${2:-}" '/^```sh$/ { getline; wanted = !first || $0 == first } /^```$/ { wanted = 0 } wanted' \
        "$checkout"/docs/*/"$1.md"
}

# as_reader COMMAND...: in the checkout, with a home folder of its own.
as_reader() {
    mkdir -p "$CONSOLE/reader/.ssh"
    env --chdir "$checkout" HOME="$CONSOLE/reader" no_proxy='*' "$@"
}

# join_as_researcher NAME: steps 1 to 3 of "For researchers", for the cluster `demo`.
join_as_researcher() {
    local SSH_MEMBER=$1 BROWSER_NAME=$1
    api POST /people "{\"name\": \"$1\", \"role\": \"researcher\", \"invite\": true}"
    assert_code 201
    accept_link "$(json .link)"
    sign_in "$1"
    open_form /projects/default/ssh-keys/new
    post_form /projects/default/ssh-keys name=laptop \
        "public_key=$(as_reader bash -e <<<"$(commands_in researchers '# On your computer')" | tail -n 1)"
    assert_code 303
    cp "$CONSOLE/reader/.ssh/id_ed25519" "$CONSOLE/$1.key"
    apply POST /members "{\"login\": \"$1\", \"user\": \"$1\"}"
    browse /projects/default/clusters/demo/actions/connect
    assert_contains "$(page_text)" "User $1"
    copy_ssh_config
}

# type_researchers_commands NAME FIRST_LINE: logs in as the page says, and runs that block.
type_researchers_commands() {
    local SSH_MEMBER=$1 words
    read -ra words < <(commands_in researchers '# To log in' | tail -n 1)
    laptop_ssh "${words[@]:1}" "set -e; $(commands_in researchers "$2")"
}
