#!/usr/bin/env bats
# shellcheck disable=SC2154 # `code` and `body` are from support/request.bash
# The catalog and volumes through the API and the forms. The tests build on each other.
load ../../support/all

setup_file() { start_console; }
teardown_file() { remove_console; }
teardown() { show_console_log; }

POOL_IMAGE='{"name": "v2-lab", "family": "slurm", "providers": ["pool"], "os": "debian", "release": "trixie",
    "slurm_version": "24.11", "packages": ["slurmd", "munge"]}'

assert_fault() {
    assert_code 422
    assert_contains "$(json --arg field "$1" '.errors[] | select(.field == $field) | .message')" "$2"
}

health_is() {
    api GET "/api/v1/volumes/$1"
    [[ $(json '.health | [.state, .check_pending]') == "[\"$2\",false]" ]]
}

upload() {
    request "/api/v1/images/$1/files/$2" --request PUT --header "Authorization: Bearer $TOKEN" --data-binary "@$3"
}

@test "the first start gives a healthy volume, priced plans and marked images" {
    api GET /volumes/shared
    assert_json '.health | [.state, .size_bytes > 0]' '["healthy",true]'
    api GET /plans
    assert_json '.items[] | select(.name == "local-cpu") | [.hourly_price, .terms]' '["0.05",[1,3,6,12,24,36]]'
    api GET /images
    assert_json '.items[0].name' v3-slurm24.11-debian13
    assert_json '[.items[] | .untested == (.providers == ["pool"] or .family == "nemo")] | unique' '[true]'
}

@test "sites, plans and versions are added, changed and listed" {
    api POST /api/v1/sites '{"name": "lab", "title": "The lab", "provider": "pool"}'
    assert_code 201
    api POST /api/v1/plans '{"name": "a100", "site": "lab", "title": "A100", "cpus": 64, "memory_mib": 512000, "gpus": 4,
        "gpu_model": "NVIDIA A100", "gpu_type": "a100\nPrologFlags=x"}'
    assert_fault gpu_type 'Invalid gpu type'
    api POST /api/v1/plans '{"name": "cpu", "site": "lab", "title": "CPU", "cpus": 64, "memory_mib": 512000}'
    assert_code 201
    api PATCH /api/v1/plans/cpu '{"hourly_price": 1.25, "terms": [12, 1]}'
    assert_json '[.hourly_price, .terms, .cpus]' '["1.25",[1,12],64]'
    api POST /api/v1/images "$POOL_IMAGE"
    assert_code 201
    api DELETE /api/v1/sites/lab
    assert_code 409
    api GET /api/v1/sites
    assert_json '.items[0].used_by' '["plan cpu"]'
}

@test "a package far past the usual body limit is stored whole, and only by an operator" {
    mkdir -p "$CONSOLE/package/DEBIAN"
    printf 'Package: big\nVersion: 1\nArchitecture: all\nMaintainer: nobody\nDescription: test\n' \
        >"$CONSOLE/package/DEBIAN/control"
    head -c 3000000 /dev/urandom >"$CONSOLE/package/data"
    dpkg-deb -Znone --build "$CONSOLE/package" "$CONSOLE/big.deb" >/dev/null
    TOKEN=wrong upload v2-lab big_1_all.deb "$CONSOLE/big.deb"
    assert_code 401
    upload v2-lab big_1_all.deb "$CONSOLE/big.deb"
    assert_code 201
    assert_equal "$(sql "select encode(sha256(string_agg(content, '' order by position)), 'hex')
        from image_file_pieces")  -" "$(sha256sum <"$CONSOLE/big.deb")"
    upload v2-lab data.deb "$CONSOLE/package/data"
    assert_fault file 'another kind of file'
    upload v2-slurm24.11-debian13 big_1_all.deb "$CONSOLE/big.deb"
    assert_code 409

    sign_in
    open_form /catalog/images/v2-lab/files
    browse /catalog/images/v2-lab/files --form "${form_tokens[0]}" --form "file=@$CONSOLE/big.deb"
    follow_redirect
    api GET /api/v1/images/v2-lab/files
    assert_json '[.items[].name] | sort' '["big.deb","big_1_all.deb"]'
    api DELETE /api/v1/images/v2-lab/files/big.deb
    assert_code 204
}

@test "a package source gets its key as a file or as text, and no cluster takes a version that lacks one" {
    local key=$checkout/tests/support/source-key.asc page=/catalog/images/v2-lab/sources
    local fingerprint=48BD3AC0078F1BA39A0727EE8CCD076CE956B7FB
    api PATCH /api/v1/images/v2-lab '{"sources": [{"name": "vendor", "url": "https://me:hush@packages.invalid/"}]}'
    assert_fault 'sources[0].url' 'not hold a password'
    refute grep -q hush <<<"$body"
    api PATCH /api/v1/images/v2-lab '{"sources": [{"name": "vendor"}]}'
    assert_code 200
    api POST '/clusters?dry_run=true' '{"name": "early", "plan": "cpu", "workers": 1, "image": "v2-lab"}'
    assert_fault image 'needs the URL and signing key of its package source vendor'

    sed '1,2d; /^[=-]/d' "$key" | base64 --decode >"$CONSOLE/key.gpg"
    open_form "$page"
    browse "$page" --form "${form_tokens[0]}" --form "source=$(input_value source)" --form name=vendor \
        --form url=https://packages.invalid/ --form "key_file=@$CONSOLE/key.gpg"
    follow_redirect
    assert_contains "$(page_text)" "$fingerprint"
    submit_form "$page" source= name=more url=file:/srv/debs suite=trixie components=main "key=$(sed 's/$/\r/' "$key")"
    follow_redirect
    api GET /api/v1/images/v2-lab
    assert_json '.found.key_fingerprints' "{\"vendor\":[\"$fingerprint\"],\"more\":[\"$fingerprint\"]}"
    assert_equal "$(json '[.sources[].key] | unique[]')" "$(<"$key")"
    api PATCH /api/v1/images/v2-lab "$body"
    assert_code 200
    submit_form "$page/more/remove"
    api GET /images
    assert_json '.items[] | select(.name == "v2-lab") | [.unavailable, .past_support]' '[null,true]'

    submit_form /catalog/images/new like=v2-lab name=v2-copy family=slurm providers=pool os=debian release=trixie \
        slurm_version=24.11 packages=slurmd
    api GET /api/v1/images/v2-copy
    assert_json '[.sources[].name]' '["vendor"]'
}

@test "an export loads again unchanged, also as a Windows editor saves it, and a preview changes nothing" {
    api GET /api/v1/catalog
    local exported=$body
    sed 's/$/\r/; s/"The lab"/"Das Läb"/' <<<"$exported" | iconv -f UTF-8 -t UTF-16 >"$CONSOLE/catalog.json"
    api POST /api/v1/catalog "$exported"
    assert_json .changes '[]'
    api POST '/api/v1/catalog?dry_run=true' "@$CONSOLE/catalog.json"
    assert_json '.changes | map([.name, .changed])' '[["lab",["title"]]]'

    open_form /catalog/import
    browse /catalog/import --form "${form_tokens[0]}" --form "upload=@$CONSOLE/catalog.json"
    assert_contains "$(page_text)" 'Nothing is changed yet'
    api GET /api/v1/catalog
    assert_equal "$body" "$exported"
    submit_form /catalog/import "text=$(iconv -f UTF-16 -t UTF-8 "$CONSOLE/catalog.json")"
    confirm_form /catalog/import intent=apply "text=$(iconv -f UTF-16 -t UTF-8 "$CONSOLE/catalog.json")"
    follow_redirect
    api GET /api/v1/sites/lab
    assert_json .title 'Das Läb'
}

@test "a volume on a site without machines stays unchecked, and only operators see its source" {
    api POST /api/v1/volumes '{"name": "nfs", "site": "lab", "kind": "sfs", "mount_type": "nfs",
        "source": "files:/export", "mount_options": "vers=4.2", "projects": ["default"]}'
    assert_code 201
    wait_until 30 health_is nfs unchecked
    assert_contains "$(json .health.cause)" 'No machine can try it'
    local admin
    admin=$(add_user admin1 default admin)
    TOKEN=$admin api GET /volumes/nfs
    assert_json 'has("source")' false
    TOKEN=$admin api DELETE /volumes/nfs
    assert_code 403
    TOKEN=$admin api POST /volumes '{"name": "mine", "site": "lab", "kind": "sfs", "source": "/etc"}'
    assert_code 403
    TOKEN=$admin api POST /volumes '{"name": "corpus", "site": "local", "kind": "dataset"}'
    assert_code 201
    api DELETE /volumes/nfs/grant
    assert_code 204
    api GET /volumes/nfs
    assert_code 404
}

@test "a dataset is read-only even for root, and what a live cluster uses stays" {
    wait_until 30 health_is corpus healthy
    local folder
    folder=$(json .folder)
    (umask 077 && mkdir -p "$DROVER_HOME/local")
    mkdir -p "$folder"
    echo words >"$folder/text"
    create_cluster reader '{"plan": "local-cpu", "workers": 1, "image": "v2-slurm24.11-debian13", "volumes": [
        {"name": "shared", "mount_path": "/shared"}, {"name": "corpus", "mount_path": "/data"}]}'
    assert_equal "$(on_login reader 'echo kept >/shared/file && cat /data/text')" words
    assert_contains "$(on_login reader 'touch /data/new' 2>&1)" 'Read-only file system'
    refute on_login reader 'mount -o remount,rw,bind /data'
    refute on_login reader 'mkdir /tmp/again && mount --bind /data /tmp/again && mount -o remount,rw,bind /tmp/again'
    refute on_login reader 'touch /data/new'

    api GET /volumes/corpus
    assert_json '.mounts | map([.cluster, .mount_path])' '[["reader","/data"]]'
    for path in /volumes/corpus /volumes/corpus/grant /api/v1/plans/local-cpu /api/v1/images/v2-slurm24.11-debian13; do
        api DELETE "$path"
        assert_code 409
        assert_contains "$(json .detail)" default/reader
    done
    api PATCH /api/v1/plans/local-cpu '{"cpus": 4}'
    assert_fault cpus 'under cluster default/reader'
}

@test "a bad package or container, and a version that has no volume to cache on, are refused" {
    local nemo=v1-nemo26.06-slurm24.11-debian13 containers
    api POST /clusters "$(cluster_json lab '{"image": "'$nemo'", "packages": "hello --purge",
        "volumes": [{"name": "corpus", "mount_path": "/data"}]}')"
    assert_fault packages --purge
    assert_fault volumes "$nemo needs a read-write volume"
    for containers in '["nemo"]' '["../x=a/b"]' '["x=/shared/image.tar"]' '["x=a/b", "x=a/c"]'; do
        api PATCH "/api/v1/images/$nemo" "{\"containers\": $containers}"
        assert_fault containers ''
    done
}

@test "a cluster and its image show the Slurm that the nodes report" {
    assert_equal "$(sql "select string_agg(left(found_slurm, 6), ' ') from nodes")" '24.11. 24.11. 24.11.'
    sql "update images set slurm_version = '99.05' where name = 'v2-slurm24.11-debian13'"
    api GET /images
    assert_json '.items[] | select(.name == "v2-slurm24.11-debian13") | [.slurm_version, .past_support]' '["24.11",true]'
    api GET /clusters/reader
    assert_json '.versions | [.slurm_past_support, .other_slurm]' '[true,{}]'
    browse /catalog/images
    assert_contains "$(page_text)" 'It declares Slurm 99.05, but local nodes last got 24.11.'
    browse /projects/default/clusters/reader/details
    assert_contains "$(page_text)" 'Slurm 24.11 is past upstream support, which ended in May 2026'
    browse /projects/default/clusters/reader/actions/update-image
    assert_contains "$(tr '\n' ' ' <<<"$body" | grep -oE '<input [^>]* checked[^>]*>')" v3-slurm24.11-debian13
    api POST '/clusters/reader/actions/update-image?dry_run=true' '{"image": "v3-slurm26.05-debian14"}'
    assert_code 200
}

@test "after the cluster has ended, they can go, and its record and the files stay" {
    api POST /clusters/reader/actions/terminate
    wait_for_status reader Terminated
    api GET /clusters/reader
    local record=$body folder
    api GET /api/v1/volumes/corpus
    folder=$(json .folder)
    mv "$folder" "$folder.away"
    api POST /volumes/corpus/check
    wait_until 30 health_is corpus unhealthy
    mv "$folder.away" "$folder"
    api DELETE /volumes/corpus
    assert_contains "$(json .files)" "$folder"
    assert_equal "$(<"$folder/text")" words
    api DELETE /api/v1/plans/local-cpu
    assert_code 204
    api DELETE /api/v1/images/v2-slurm24.11-debian13
    assert_code 204
    api GET /clusters/reader
    assert_equal "$(json '[.plan, .image, .volumes[].name]')" "$(jq -c '[.plan, .image, .volumes[].name]' <<<"$record")"
    browse /projects/default/clusters/reader/details
    assert_contains "$(page_text)" v2-slurm24.11-debian13
}

@test "the answers match the API's description" {
    assert_answers_match_openapi
}

@test "a plan cannot take the name that stands for service machines" {
    api POST /api/v1/plans '{"name": "service", "site": "local", "title": "S", "cpus": 1, "memory_mib": 512, "node_limit": 1}'
    assert_code 422
    assert_json '.errors[0].field' name
}
