#!/usr/bin/env bats
# shellcheck disable=SC2154 # the variables are from support/
# The rules that the create form and the API share, and Clone Cluster. The runner is held, so no node starts.

load ../../support/all
load ../../support/create_form

signal_runner() {
    kill "-$1" "$(pgrep -P "$(service_pid drover)" -x drover-runner)"
}

setup_file() {
    start_console
    signal_runner STOP
    add_key laptop
    sign_in
    sql "with made as (insert into volumes (site_id, name, kind, health)
                       select site_id, 'data', 'dataset', health from volumes returning id)
         insert into volume_grants (project_id, volume_id) select p.id, made.id from made, projects p"
}

teardown_file() {
    sql "update operations set state = 'cancelled'"
    signal_runner CONT
    remove_console
}

teardown() { show_console_log; }

# api_fault JSON FIELD: what the API says of that field, given those changes to a good request.
api_fault() {
    api POST /clusters "$(cluster_json refused "$1")"
    assert_code 422
    json --arg field "$2" '.errors[] | select(.field == $field) | .message'
}

@test "an empty form and an empty request get every message" {
    local message said
    submit_form "$CREATE_FORM" workers=0
    assert_code 422
    said=$(grep -oP 'class="field-error"[^>]*>\K[^<]+' <<<"$body")
    api POST /clusters '{}'
    for message in 'Cluster name is required' 'Please select a plan configuration' 'Node count cannot be less than 1' \
        'Please select at least one SSH key' 'Please select a Security Group' \
        'Please select at least one storage (PFS, SFS, or Dataset)'; do
        assert_contains "$said" "$message"
        assert_contains "$(json '.errors[].message')" "$message"
    done
}

@test "a security group must let SSH in" {
    local message='Security Group with port 22 is required when SSH Key is added'
    sql "insert into security_groups (project_id, name) select id, 'closed' from projects"
    submit_form "$CREATE_FORM" security_groups=closed
    assert_equal "$(field_fault security_groups)" "$message"
    assert_equal "$(api_fault '{"security_groups": ["closed"]}' security_groups)" "$message"
}

@test "a bad mount path is refused with the same reason in both" {
    local path reason
    while IFS='|' read -r path reason; do
        submit_create_form refused --form-string volumes=data --form-string mount_path.data=/data \
            --form-string "mount_path.shared=$path"
        assert_code 422
        assert_contains "$(field_fault mount_path.shared)" "$reason"
        assert_equal "$(input_value mount_path.shared)" "$path"
        assert_contains "$(api_fault "{\"volumes\": [{\"name\": \"data\", \"mount_path\": \"/data\"},
            {\"name\": \"shared\", \"mount_path\": \"$path\"}]}" 'volumes[1].mount_path')" "$reason"
    done <<'END'
|Mount path is required
/etc|system folder
/shared/../etc|. or ..
/data/shared|inside another
END
}

@test "a comment above the shebang is refused naming line 1, and the upload is kept for correcting" {
    printf '# by me\r\n#!/bin/bash\r\necho "</textarea>"\r\n' >"$CONSOLE/buried.sh"
    submit_create_form refused --form "lifecycle_file=@$CONSOLE/buried.sh"
    assert_code 422
    assert_contains "$(field_fault lifecycle_script)" 'Line 1 must be the shebang'
    assert_contains "$(page_text)" '# by me #!/bin/bash echo "</textarea>"'
    assert_contains "$(api_fault "$(script_json "$(<"$CONSOLE/buried.sh")")" lifecycle_script)" 'Line 1 must be the shebang'
}

@test "a file that is no script is refused, along with other faults, and what was typed stays" {
    local file
    gzip <<<'#!/bin/sh' >"$CONSOLE/packed.sh"
    for file in 'packed.sh:Line 1 is not UTF-8 text' 'laptop.key.pub:Please upload a valid .sh or .py file'; do
        submit_create_form Refused --form "lifecycle_file=@$CONSOLE/${file%:*}" --form-string 'lifecycle_script=#!/bin/typed'
        assert_code 422
        assert_contains "$(field_fault lifecycle_file)" "${file#*:}"
        assert_contains "$(field_fault name)" 'Invalid name format'
        assert_contains "$body" '#!/bin/typed'
    done
}

@test "a private key is refused by name as a key, a script or an upload, and never comes back" {
    local option secret
    secret=$(sed -n 4p "$CONSOLE/laptop.key")
    cp "$CONSOLE/laptop.key" "$CONSOLE/key.sh"
    for option in "new_key_text=<$CONSOLE/key.sh" "lifecycle_script=<$CONSOLE/key.sh" "lifecycle_file=@$CONSOLE/key.sh"; do
        submit_create_form refused --form-string new_key_name=mistake --form "$option"
        assert_code 422
        assert_contains "$(page_text)" 'private key'
        assert_lacks "$body" "$secret"
    done
    assert_contains "$(api_fault "$(script_json "$(<"$CONSOLE/key.sh")")" lifecycle_script)" 'private key'
    assert_equal "$(sql 'select count(*) from clusters')" 0
}

@test "a key in the multi-line form with CRLF is taken in the form and the API, with ssh-keygen's fingerprint" {
    local name
    for name in by-form by-api; do
        make_key "$name"
        ssh-keygen -ef "$CONSOLE/$name.key.pub" | sed 's/$/\r/; 1i \\r' >"$CONSOLE/$name.txt"
    done
    submit_create_form keyed --form-string new_key_name=by-form --form "new_key_text=<$CONSOLE/by-form.txt"
    assert_code 303
    api POST /ssh-keys "$(jq -n --rawfile public_key "$CONSOLE/by-api.txt" '{$public_key, name: "by-api"}')"
    api GET /ssh-keys
    for name in by-form by-api; do
        assert_json ".items[] | select(.name == \"$name\") | .fingerprint" \
            "$(ssh-keygen -lf "$CONSOLE/$name.key.pub" | cut -d' ' -f2)"
    done
}

@test "too little credit shows under Pricing" {
    sql "update plans set hourly_price = 10000000000 where name = 'local-cpu'"
    submit_create_form refused --form-string term=3-year
    sql "update plans set hourly_price = 500 where name = 'local-cpu'"
    assert_contains "$(field_fault credit)" 'Not enough credit'
}

@test "a clone's request makes an equal cluster, under a name that is free and short enough" {
    local name=a-name-of-fifty-characters-which-is-the-most-there request
    submit_cluster "$name" '{"term": 3, "image": "v1-slurm22.05-debian12", "lifecycle_script": "#!/bin/sh\r\nid"}'
    api GET "/clusters/$name/clone"
    assert_json '[.notes, .request.term, .request.lifecycle_script]' '[[],"3-month","#!/bin/sh\nid\n"]'
    request=$(json .request)
    api POST /clusters "$request"
    assert_code 202
    assert_json .name "${name:0:44}-clone"
    api GET "/clusters/$name/clone"
    assert_json .request.name "${name:0:42}-clone-2"
    assert_json '.request | del(.name)' "$(jq -c 'del(.name)' <<<"$request")"
}

@test "only admins read a script back, it is sealed, and Delete removes it" {
    submit_cluster private "$(script_json $'#!/bin/sh\necho hunter2')"
    api GET /clusters/private/lifecycle-script
    assert_contains "$(json .lifecycle_script)" hunter2
    assert_lacks "$(sql 'select s::text from lifecycle_scripts s union all select a::text from audit_log a')" hunter2
    sql "with made as (insert into users (name) values ('researcher1') returning id)
         insert into project_roles (project_id, user_id, role) select p.id, made.id, 'researcher' from made, projects p"
    local path token
    token=$(drover token create --user researcher1)
    for path in lifecycle-script clone; do
        TOKEN=$token api GET "/clusters/private/$path"
        assert_code 403
    done
    TOKEN=$token api GET /clusters/private
    assert_json .has_lifecycle_script true
    assert_lacks "$body" hunter2

    api DELETE /clusters/private
    assert_json .has_lifecycle_script false
    api GET /clusters/private/clone
    assert_code 409
}

@test "a cluster on a Private Cluster says so, and its clone follows the reservation" {
    api POST /api/v1/private-clusters '{"project": "default", "name": "ours", "plan": "local-cpu", "nodes": 3}'
    submit_create_form reserved --form-string plan_tab=private --form-string plan=private:ours --form-string workers=2
    follow_redirect
    assert_contains "$(page_text)" 'Private Cluster Name ours'
    browse /projects/default/clusters
    assert_contains "$(page_text)" 'reserved admin local-cpu (Private Cluster)'
    api GET /clusters/reserved/clone
    assert_json '[.request.private_cluster, .request.workers, .notes]' \
        '["ours",1,["The Private Cluster ours has only 1 free node, so the clone has 1 worker in place of 2."]]'
}

@test "a clone says what could not be carried over" {
    local note notes
    add_key old
    submit_cluster ended '{"term": "1-year", "image": "v1-slurm22.05-debian12", "ssh_keys": ["laptop", "old"],
        "volumes": [{"name": "shared", "mount_path": "/a"}, {"name": "data", "mount_path": "/b"}]}'
    sql "update clusters set status = 'terminated', terminated_at = now() where name = 'ended';
         delete from ssh_keys where name = 'old';
         update images set retired_at = now() where name = 'v1-slurm22.05-debian12';
         update plans set terms = '{1}';
         update volumes set health = 'unhealthy' where name = 'data'"
    api GET /clusters/ended/clone
    assert_json '.request | [.plan, .term, .image, .ssh_keys, .volumes[].name]' '["local-gpu8",null,null,["laptop"],"shared"]'
    notes=$(json '.notes[]')
    browse /projects/default/clusters/ended/actions/clone
    for note in 'The 1 Year Savings Plan is not on offer' 'The image v1-slurm22.05-debian12 is no longer offered' \
        'The SSH key old was deleted' 'Nothing is mounted at /b: the volume data failed its health check'; do
        assert_contains "$notes" "$note"
        assert_contains "$(page_text)" "$note"
    done
    assert_lacks "$body" mount_path.data

    sql "update plans set retired_at = now() where name = 'local-gpu8'"
    api GET /clusters/ended/clone
    assert_json '[.request.plan, .notes[0]]' '[null,"The plan local-gpu8 is no longer offered. Choose another."]'
    assert_answers_match_openapi
}
