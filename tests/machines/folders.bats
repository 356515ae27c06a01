#!/usr/bin/env bats
# Members' folders on volumes that Drover did not make. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load support/all
load ../support/members
load ../support/folders

export MEMBERS_CLUSTER=lab

setup_file() {
    local name
    start_lab
    boot_machines head a
    share_files head head a
    # This server does everybody's work as nobody.
    on_machine head sh -c 'mkdir -p /export/squashed /export/used/common && echo kept >/export/used/common/file
        printf "%s\n" "#!/bin/sh" "exec setpriv --reuid 65534 --regid 65534 --clear-groups /usr/lib/openssh/sftp-server" >/opt/squash
        chmod +x /opt/squash'
    start_console
    add_site
    register_machine head service
    register_machine a lab-cpu
    for name in head a; do
        wait_for_machine "$name" free
    done
    add_share srv /srv
    add_share used /export/used
    add_share squashed /export/squashed ,sftp_server=/opt/squash
    create_cluster lab "$(lab_cluster '{"workers": 1, "volumes": [{"name": "srv", "mount_path": "/shared"},
        {"name": "used", "mount_path": "/used"}, {"name": "squashed", "mount_path": "/squashed"}]}')"
    apply POST /groups '{"name": "vision"}'
    add_member one '{"groups": ["vision"]}'
}

teardown_file() { remove_console; }
teardown() { show_console_log && show_machine_logs; }

# add_share NAME FOLDER [,OPTIONS]
add_share() {
    add_volume "$1" "$(jq -nc --arg source "root@$(machine_address head):$2" --arg more "${3:-}" \
        '{$source, mount_type: "fuse.sshfs", mount_options: ("allow_other,default_permissions,cache=no,attr_timeout=0,entry_timeout=0" + $more)}')"
}

squashes_root_without_warning() {
    api GET /api/v1/volumes/squashed
    [[ $(json '.health | [.squashes_root, .warning, .check_pending]') == '[true,null,false]' ]]
}

@test "members get a folder below the top, which stays as the operator made it" {
    as_member one 'srun --chdir=/shared mkdir common/data groups/vision/data'
    assert_equal "$(folders_at /shared)" '/shared/common:members /shared/groups/vision:group'
    choose_writers srv '{"writers": "root"}'
    refute as_member one mkdir /shared/common/another
    assert_equal "$(on_machine head stat --format %U:%G:%a /srv)" root:root:755
}

@test "a folder that was there before is never changed, and the choice fails with the reason" {
    assert_equal "$(folders_at /used)" '/used/common:root:by-hand /used/groups/vision:group'
    choose_writers used '{"writers": "members"}' failed
    assert_contains "$(json .error)" 'Drover did not make /used/common'
    assert_equal "$(on_machine head stat --format %U:%a /export/used/common)" root:755
}

@test "where root is squashed, the volume says so, and the commands that are shown make the folders work" {
    api GET /api/v1/volumes/srv
    assert_json '.health | [.squashes_root, .warning]' '[false,null]'
    on_machine head chown nobody /export/squashed
    api POST /api/v1/volumes/squashed/check
    wait_until 60 squashes_root_without_warning
    choose_writers squashed '{"writers": "members"}' failed
    assert_equal "$(on_machine head find /export/squashed -mindepth 1 -maxdepth 2 -type d -printf '%P:%m\n' | sort | xargs)" \
        'common:1777 groups:755'
    api GET /clusters/lab/volumes
    commands=$(json '.items[] | select(.name == "squashed") | .folders[].fault | values | sub(".*file server: "; "")')
    on_machine head sh -ec "cd /export/squashed; $commands"
    choose_writers squashed '{"writers": "members"}'
    assert_equal "$(folders_at /squashed)" '/squashed/common:members /squashed/groups/vision:group'
    as_member one mkdir /squashed/common/data
}
