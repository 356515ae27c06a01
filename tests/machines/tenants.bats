#!/usr/bin/env bats
# What passes from one tenant of a machine to the next. The tests build on each other.
# shellcheck disable=SC2034,SC2154,SC2016 # variables of the support files, and of remote shells
load support/all
load ../support/registry

setup_file() {
    start_lab
    boot_machines head work1
    on_machine head mkdir /srv/data
    on_machine work1 sh -c 'mkdir -p /srv/data /var/tmp/kept /srv/bound && echo precious | tee /root/notes /root/moved \
        /var/tmp/kept/file /srv/bound/file'
    start_console
    add_site
    register_machine head service
    register_machine work1 lab-cpu
    wait_for_machine head free
    wait_for_machine work1 free
    api POST /api/v1/projects '{"name": "rival"}'
    assert_code 201
    add_volume srv '{"source": "/srv/data", "projects": ["default", "rival"]}'
}

teardown_file() { remove_console; }
teardown() { show_console_log && show_machine_logs; }

# plan_for PROJECT: the plan becomes the last answer.
plan_for() {
    api GET "/api/v1/projects/$1/plans"
    body=$(json '.items[] | select(.name == "lab-cpu")')
}

registry_files() {
    on_machine work1 find /etc /var/lib/drover \( -name auth.json -o -path '/etc/containers/*drover*' \) -printf '%f\n' | sort -u | xargs
}

rival_orders() {
    api POST '/api/v1/projects/rival/clusters?dry_run=true' "$(cluster_json next "$(lab_cluster '{"workers": 1}')")"
}

@test "a release removes the tenants' files, and nothing of a volume or of the machine's own" {
    make_registry_certificate "$CONSOLE"
    api POST /registries "$(jq -Rs '{address: "a.example", username: "robot", password: "token", ca_certificate: .}' "$CONSOLE/ca.crt")"
    api POST /registries '{"address": "b.example", "plain_http": true}'
    create_cluster demo "$(lab_cluster '{"workers": 1}')"
    assert_equal "$(registry_files)" '00-drover.conf auth.json drover.crt'
    api POST /api/v1/volumes '{"name": "late", "site": "lab", "kind": "sfs", "source": "/var/tmp/late"}'
    assert_code 201
    on_login demo srun bash -e <<'EOT'
for place in /tmp /var/tmp /var/tmp/kept /dev/shm /root; do echo weights >$place/tenant; done
mkdir -p $'/tmp/tenant [*]\n/deep' /tmp/mixed/mount /var/tmp/late /root/nest
echo weights >$'/tmp/tenant [*]\n/deep/-rf'
install -o 20007 /dev/null /dev/shm/tenant-member
echo precious | tee /shared/result /var/tmp/late/file
ln -s /srv/data /tmp/tenant-link
mv /root/moved /root/nest/
EOT
    on_machine work1 mount --bind /srv/bound /tmp/mixed/mount
    on_machine work1 runuser -u ops -- sh -c 'echo precious >/tmp/of-ops'
    on_machine work1 systemd-run --quiet sh -c 'echo precious >/tmp/in-use && exec tail -f /tmp/in-use'
    on_login demo 'echo token >/root/tenant'
    end_cluster demo
    wait_for_machine head free
    wait_for_machine work1 free

    assert_equal "$(on_machine work1 find /tmp /var/tmp /dev/shm /root -name 'tenant*')" ''
    refute on_machine head test -e /root/tenant
    assert_equal "$(registry_files)" ''
    local file
    for file in /root/{notes,nest/moved} /var/tmp/{kept,late}/file /srv/{data/result,bound/file} /tmp/{of-ops,in-use}; do
        assert_equal "$file: $(on_machine work1 cat "$file")" "$file: precious"
    done
}

@test "another project is not offered the machines, and is told why" {
    make_key rival
    api POST /api/v1/projects/rival/ssh-keys "$(jq -n --rawfile public_key "$CONSOLE/rival.key.pub" '{name: "laptop", $public_key}')"
    rival_orders
    assert_code 422
    assert_contains "$(json '.errors[].message')" 'Other projects have used 1 free machine'
    plan_for rival
    assert_json .free_nodes 0
    assert_contains "$(json .withheld)" 'has to reimage first'
    plan_for default
    assert_json '[.free_nodes, .withheld, .unavailable]' '[1,null,null]'

    sign_in
    browse /projects/rival/create-cluster
    assert_contains "$(page_text)" 'Other projects have used 1 free service machine'
    browse /machines/work1
    assert_contains "$(page_text)" 'Only the project default gets it until it is reimaged.'
}

@test "registering a machine anew does not hide who has used it" {
    api DELETE /api/v1/machines/work1
    register_machine work1 lab-cpu
    wait_for_machine work1 free
    assert_json '[.used_by, .kept]' '[["default"],true]'
}

@test "a site whose projects trust each other passes them on" {
    api PATCH /api/v1/sites/lab '{"projects_trust_each_other": true}'
    assert_code 200
    rival_orders
    assert_code 200
    api PATCH /api/v1/sites/lab '{"projects_trust_each_other": false}'
    rival_orders
    assert_code 422
}

@test "a reimaging passes a machine on, by the site's command or by hand" {
    api POST /api/v1/machines/work1/mark-reimaged '{}'
    assert_json .used_by '[]'
    wait_for_machine work1 free
    rival_orders
    assert_contains "$(json '.errors[].message')" 'Other projects have used 1 free service machine'

    api PATCH /api/v1/sites/lab '{"reimage_command": "true"}'
    machine_work head reimage
    wait_for_machine head free
    rival_orders
    assert_code 200
    assert_answers_match_openapi
}

machine_is() {
    api GET "/api/v1/machines/$1"
    [[ $(json .state) == "$2" ]]
}

# Its record of earlier files goes too, as if an earlier version had set it up.
@test "a machine that was silent at its release is cleaned when it is back" {
    api PATCH /api/v1/sites/lab '{"reimage_command": null}'
    create_cluster again "$(lab_cluster '{"workers": 1}')"
    on_login again 'srun touch /var/tmp/tenant'
    on_machine work1 rm -r /var/lib/drover/earlier-files
    on_machine work1 sh -c 'echo more >>/var/tmp/kept/file && systemctl stop ssh.service'
    end_cluster again
    wait_for_machine work1 held

    on_machine work1 systemctl start ssh.service
    sql "update machines set missed_release_at = missed_release_at - interval '5 minutes'"
    stop_console && resume_console # chores run at the start
    wait_until 180 machine_is work1 free
    refute on_machine work1 test -e /var/tmp/tenant
    on_machine work1 ls /var/tmp/kept/file /root/notes
    refute on_machine work1 pgrep slurmd
}
