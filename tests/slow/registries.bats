#!/usr/bin/env bats
# Private images from real registries: with the project's credentials on port 5000, and with members' own on 5001.
# The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../support/all
load ../support/backup
load ../support/changes
load ../support/members
load ../support/registry

export MEMBERS_CLUSTER=box
AUTH=/var/lib/drover/registries/containers/auth.json
SECRET='hunter2 "$é\:'
OWN='srun --container-image=login:5001#own:1 cat /etc/release'

setup_file() {
    start_console
    create_cluster box '{"workers": 1}'
    add_member one
    add_member two
    on_login box 'bash -s /tmp/tiny.tar' <"$checkout/tests/support/make-image.sh"
    start_registry box --tls "robot:$SECRET"
    REGISTRY_PORT=5001 start_registry box 'one:sesame#1' '$oauthtoken:nvapi-1'
    REGISTRY_PORT=5001 push_image box oci:/tmp/layout:tiny own:1
    publish team/app
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

# publish REPOSITORY: an image that no cache has.
publish() {
    on_node box login umoci config --image /tmp/layout:tiny --tag marked --config.env "NAME=$1"
    push_image box oci:/tmp/layout:marked "$1:1"
}

# assert_pulls REPOSITORY [SRUN_OPTION]
assert_pulls() {
    publish "$1"
    assert_equal "$(as_member two "srun ${2:-} --container-image=login:5000#$1:1 sh -c 'echo \$NAME'")" "$1"
}

# assert_fails MEMBER COMMAND MESSAGE
assert_fails() {
    local said
    said=$(refute as_member "$1" "$2" 2>&1)
    assert_contains "$said" "$3"
    assert_lacks "$said" sesame
}

lacking_is() {
    browse /projects/default/registries
    [[ $(page_text) == *"box $1"* ]]
}

# entry METHOD PATH [JSON]: a change, and its delivery.
entry() {
    api "$@"
    [[ $code == 20? ]] || fail "$body"
    finish "$(sql "select max(id) from operations where kind = 'registries'")"
}

add_team() {
    entry POST /registries "$(jq -nc --arg password "$SECRET" --rawfile ca_certificate "$(registry_ca)" \
        '{address: "login:5000/team", username: "robot"} + $ARGS.named')"
}

team_entry() {
    echo "/registries/$(sql "select id from registries where address = 'login:5000/team'")"
}

node_has() {
    [[ $(on_node box "$1" cat $AUTH | jq -r '.auths[].auth | @base64d') == "robot:$2" ]]
}

# with_own_file PATH CONTENT: the member "one" has no other credentials, and no copy.
with_own_file() {
    as_member one "rm -rf .config .docker .cache/drover/containers/pins && mkdir -p ${1%/*} && cat >$1" <<<"$2"
}

@test "without any entry, root's own login serves the import, and is not lent to members" {
    local REGISTRY_PORT=5001
    trust_registry box
    publish roots
    for node in login worker-1; do
        on_node box $node skopeo login --authfile /root/.config/containers/auth.json --username one --password-stdin login:5001 <<<'sesame#1'
    done
    assert_fails two 'srun --container-image=login:5001#roots:1 ls' 'authentication required'
    apply POST /containers '{"name": "roots", "source": "login:5001/roots:1"}'
    for node in login worker-1; do
        on_node box $node rm /root/.config/containers/auth.json /etc/containers/registries.conf.d/test-5001.conf
    done
}

@test "an entry lets members and the import pull what lies below its path, and nothing else" {
    assert_fails two 'srun --container-image=login:5000#team/app:1 ls' 'certificate signed by unknown authority'
    add_team
    assert_pulls team/first
    apply POST /containers '{"name": "app", "source": "login:5000/team/app:1"}'
    publish teammate/app
    assert_fails two 'srun --container-image=login:5000#teammate/app:1 ls' 'A private image needs credentials'
    sign_in
    lacking_is 'On every node'
}

@test "the password is in root's one file on each node, and in no output" {
    local node patterns
    patterns=hunter2$'\n'$(printf robot:hunter2 | base64 | cut -c -16)
    for node in login worker-1; do
        node_has $node "$SECRET"
        assert_equal "$(on_node box $node grep -rlsFf - --exclude-dir='registry-*' --devices=skip \
            /etc /run /tmp /root /shared /dev/shm /var/{tmp,log,lib/drover} <<<"$patterns")" $AUTH
    done
    assert_fails two "cat $AUTH" 'Permission denied'
    assert_fails two "srun cat $AUTH" 'Permission denied'
    assert_fails two "srun --container-image=app --container-remap-root --container-mounts=/var/lib/drover cat $AUTH" 'Permission denied'
    for id in $(sql 'select id from operations'); do api GET "/operations/$id"; done
    api GET /audit-log
    assert_contains "$body" registry.add
    refute grep -Ff - "$CONSOLE"/{log,api-answers.*} <<<"$patterns"
}

@test "a wrong password fails the job and the import with the cause, and a running job goes on" {
    start_job box --cpus-per-task=1 --mem=100
    entry PATCH "$(team_entry)" '{"password": "hunter2-old"}'
    publish team/refused
    assert_fails two 'srun --container-image=login:5000#team/refused:1 ls' 'authentication required'
    members_api POST /containers '{"name": "refused", "source": "login:5000/team/refused:1"}'
    finish "$(json .operation)" failed
    assert_contains "$(json .error)" 'authentication required'
    assert_lacks "$body" hunter2
    entry PATCH "$(team_entry)" "$(jq -nc --arg password "$SECRET" '$ARGS.named')"
    assert_undisturbed box "$job"
    end_job box "$job"
}

@test "a member's own credentials fetch an image that no other member can use" {
    entry POST /registries '{"address": "login:5001", "plain_http": true}'
    assert_fails one "$OWN" 'A private image needs credentials'
    with_own_file .config/enroot/.credentials $'# NVIDIA\nmachine nvcr.io login a password b\n\n# Ours\nmachine login login one password sesame#1'
    assert_equal "$(as_member one "$OWN")" tiny
    local copy
    copy=$(as_member one 'echo ~/.cache/drover/containers/sha256-*')
    assert_fails two "$OWN" 'authentication required'
    assert_fails two "${OWN/:1 /@sha256:${copy##*-} }" 'authentication required'
    assert_fails two "srun --container-image=$copy ls" 'Permission denied'
    assert_equal "$(as_member two "srun find /shared /var/lib/drover/layers /dev/shm -name source -readable \
        -exec grep -l login:5001/own {} + 2>/dev/null")" ''
    assert_equal "$(on_node box worker-1 find /dev/shm -name auth.json)" ''
    assert_equal "$(as_member one "$OWN")" tiny
    assert_equal "$(REGISTRY_PORT=5001 blob_downloads box own)" 2
}

# assert_own_works [VARIABLE=VALUE]: without a warning about an old copy, so the registry took the credentials.
assert_own_works() {
    assert_equal "$(as_member one "${1:-} $OWN 2>&1")" tiny
}

@test "they may be a variable, a command, Docker's, skopeo's or a helper's" {
    with_own_file .config/enroot/.credentials 'machine login:5001 login $oauthtoken password $NGC_API_KEY'
    assert_fails one "$OWN" "not in the job's environment"
    assert_own_works NGC_API_KEY=nvapi-1
    with_own_file .config/enroot/.credentials 'machine login login one password $(printf "%s#1" sesame)'
    assert_own_works
    with_own_file .docker/config.json "{\"auths\": {\"https://login:5001/v1/\": {\"auth\": \"$(printf 'one:sesame#1' | base64)\"}}}"
    assert_own_works
    with_own_file .config/containers/auth.json '{}'
    as_member one "skopeo login --authfile .config/containers/auth.json --username one --password-stdin login:5001" <<<'sesame#1'
    assert_own_works
    with_own_file .docker/config.json '{"credHelpers": {"login:5001": "test"}}'
    assert_fails one "$OWN" "docker-credential-test is not on the worker's PATH"
    as_member one 'mkdir bin && cat >bin/docker-credential-test && chmod +x bin/*' <<<$'#!/bin/sh\necho \'{"Username": "one", "Secret": "sesame#1"}\''
    assert_own_works 'PATH=$HOME/bin:$PATH'
}

@test "a broken file is named, and stops no image that the project can pull" {
    with_own_file .config/enroot/.credentials $'\nmachine login login one sesame#1'
    assert_fails one "$OWN" '.credentials, line 2: Write'
    assert_equal "$(as_member one 'srun --container-image=login:5000#team/app:1 cat /etc/release 2>&1')" tiny
    with_own_file .docker/config.json '{"auths": []]'
    assert_fails one "$OWN" 'config.json is not JSON'
}

@test "after a rotation of the key, an added worker and a replaced one pull" {
    drover rotate secret-key
    change box scale '{"workers": 2}'
    assert_pulls team/added --nodelist=worker-2
    apply POST /nodes/worker-1/replace '{}'
    assert_pulls team/replaced --exclude=worker-2
}

@test "a worker that was off gets the change when it is back" {
    api PUT /clusters/box/auto-repair '{"mode": "off"}'
    drover local fail "$(cluster_id box)" worker-2 off
    entry PATCH "$(team_entry)" '{"password": "hunter2-new"}'
    node_has login hunter2-new
    lacking_is 'Partly applied The last change has yet to reach worker-2'
    apply POST /nodes/worker-2/reboot '{"when": "now"}'
    wait_until 120 lacking_is 'On every node'
    node_has worker-2 hunter2-new
}

@test "a restore brings back the backup's entries, and says so" {
    drover backup "$CONSOLE/earlier.tar"
    entry PATCH "$(team_entry)" '{"password": "hunter2-later"}'
    restore_backup earlier
    finish_check box succeeded
    assert_contains "$body" 'The registries were changed since the backup'
    wait_until 120 node_has worker-2 hunter2-new
    sign_in
    wait_until 60 lacking_is 'On every node'
    drover backup "$CONSOLE/same.tar"
    restore_backup same
    finish_check box succeeded
    assert_lacks "$body" 'The registries were changed'
}

@test "a replaced login node has them, and so have nodes with another image" {
    apply POST /nodes/login/replace '{"when": "now"}'
    node_has login hunter2-new
    drover image build "$NEWEST_IMAGE"
    change box update-image "{\"image\": \"$NEWEST_IMAGE\"}"
    node_has worker-2 hunter2-new
    assert_equal "$(on_node box worker-2 cat /etc/containers/certs.d/login:5000/drover.crt)" "$(<"$(registry_ca)")"
}

@test "removing the entries leaves nothing of them, and cached images stay" {
    local id node
    for id in $(sql 'select id from registries'); do entry DELETE "/registries/$id"; done
    for node in login worker-2; do
        assert_equal "$(on_node box $node find /var/lib/drover/registries /etc/containers -name auth.json -o -name '*drover*')" ''
    done
    assert_equal "$(as_member two 'srun --container=/shared/containers/app cat /etc/release')" tiny
    assert_answers_match_openapi
}
