#!/usr/bin/env bats
# A version whose image is not built yet. A stand-in for mmdebstrap fails when told to, and the image that is then
# "built" is the cache's real one. The tests build on each other.
# shellcheck disable=SC2154 # variables of the support files
load ../../support/all

setup_file() {
    local tools=("${DROVER_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/drover}"/images/trixie-????????????????/usr/bin/gcc)
    export REAL_IMAGE=${tools[0]%/usr/bin/gcc} STAGE
    STAGE=$(mktemp --directory /var/tmp/image-build.XXXXXX)
    chmod 755 "$STAGE"
    export DROVER_CACHE=$STAGE/cache DROVER_SHARE=$STAGE/share
    mkdir "$DROVER_SHARE"
    ln -s "$checkout"/{conf,docs,sql,static} "$DROVER_SHARE"
    cp -r "$checkout/templates" "$DROVER_SHARE"
    cat >"$DROVER_SHARE/templates/local/image.sh" <<EOT
case \$2 in *typo*) ;; *) exit 1 ;; esac
echo 'I: downloading packages with apt...' >&2
until [ -e $STAGE/go-on ]; do sleep 0.1; done
printf '%s\n' 'E: Unable to locate package typo' 'E: setup failed' >&2
exit 1
EOT
    start_console
    api GET /api/v1/images/v3-slurm24.11-debian13
    api POST /api/v1/images "$(json '.name = "v3-new" | .packages += ["typo"]')"
    assert_code 201
}

teardown_file() {
    remove_console
    unshare --map-auto --map-root-user rm -rf "$STAGE" || rm -rf "$STAGE"
}
teardown() { show_console_log; }

shows() {
    api GET "/operations/$operation"
    [[ $body == *"$1"* ]]
}

default_image() {
    api POST '/clusters?dry_run=true' "$(cluster_json other '{"workers": 1}')"
    json .image
}

@test "a version that has never worked is not the default" {
    add_key
    assert_equal "$(default_image)" v3-slurm24.11-debian13
    api GET /images
    assert_json '.items[0].name' v3-slurm24.11-debian13
    sign_in
    browse /projects/default/create-cluster
    assert_contains "$(tr -d '\n' <<<"$body" | grep -oE '<option value="v[^>]* selected')" v3-slurm24.11-debian13
}

@test "a build shows its progress, then its real error, and a command that repeats it" {
    submit_cluster broken '{"workers": 1, "image": "v3-new"}'
    wait_until 30 shows 'downloading packages' || { touch "$STAGE/go-on" && false; }
    assert_contains "$body" 'Building the image v3-new'
    touch "$STAGE/go-on"
    wait_for_operation "$operation" failed
    assert_contains "$(json .error)" 'Unable to locate package typo'

    run sh -c "$(json .advice | cut -d '`' -f 2)"
    assert_contains "$output" 'E: Unable to locate package typo'
}

@test "the build's time is not charged, and a version that has worked becomes the default" {
    local lock built
    lock=$(find "$DROVER_CACHE/images" -name '*.lock' -printf '%T@ %p\n' | sort -n | tail -n 1 | cut -d ' ' -f 2)
    exec 8>>"$lock"
    flock 8
    submit_cluster demo '{"workers": 1, "image": "v3-new"}'
    wait_until 30 shows 'Waiting for another process' || true
    built=$(sql "select date_trunc('milliseconds', now())")
    ln -s "$REAL_IMAGE" "${lock%.lock}"
    flock --unlock 8
    wait_for_status demo Running

    assert_equal "$(sql "select starts_at >= '$built' from meters where confirmed")" t
    assert_equal "$(default_image)" v3-new
    assert_answers_match_openapi
}
