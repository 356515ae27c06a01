#!/usr/bin/env bats
# A site with a reimage command, whose machines keep volumes. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load support/all

setup_file() {
    start_lab
    boot_machines head work1 work2
    share_files head head work1 work2
    start_console
    add_site "$(jq -nc --arg line "echo \$MACHINE_NAME >>$CONSOLE/reimaged" '{reimage_command: $line}')"
    register_machine head service
    register_machine work1 lab-cpu
    register_machine work2 lab-cpu
    local name
    for name in head work1 work2; do wait_for_machine $name free; done
    add_volume srv "{\"mount_type\": \"fuse.sshfs\", \"source\": \"root@$(machine_address head):/srv\"}"
}

teardown_file() { remove_console; }
teardown() { show_console_log && show_machine_logs; }

# define_volume NAME SOURCE [MOUNT_TYPE]: one that nothing mounts, so it need not be healthy.
define_volume() {
    api POST /api/v1/volumes "$(jq -nc --arg name "$1" --arg source "$2" --arg type "${3:-}" \
        '{$name, $source, site: "lab", kind: "sfs"} + if $type == "" then {} else {mount_type: $type} end')"
}

assert_spared() {
    wait_for_machine "$1" held
    assert_json .held_reason "It was cleaned but not reimaged, since that would erase $2."
}

reimaged() {
    xargs <"$CONSOLE/reimaged"
}

@test "a release reimages only the machines that keep no volume" {
    create_cluster demo "$(lab_cluster '{"workers": 2}')"
    # All this is newer than the machines' last check. On work2 the folder is a file server's.
    define_volume scratch /mnt/scratch
    define_volume archive store.example:/archive nfs
    on_machine work1 sh -c 'mkdir /mnt/scratch && echo "/export *(rw)" >/etc/exports'
    on_machine work2 mkdir /mnt/scratch
    on_machine work2 systemd-run --quiet sshfs -f "root@$(machine_address head):/srv" /mnt/scratch
    wait_until 60 on_machine work2 mountpoint --quiet /mnt/scratch
    on_machine head sh -c 'ip address add 10.78.0.1/32 dev eth0 && echo "10.78.0.1 store.example" >>/etc/hosts'
    end_cluster demo

    wait_until 180 machine_work_has_ended work2
    assert_json '"\(.kind) \(.state)"' 'reimage succeeded'
    assert_equal "$(reimaged)" work2
    wait_for_machine work2 free
    assert_spared head 'the volumes archive, srv'
    assert_spared work1 'the volume scratch and its exports (/export)'
}

@test "the Reimage dialog and call name what would be erased" {
    sign_in
    browse /machines/head/reimage
    assert_contains "$(page_text)" 'This machine keeps the volumes archive, srv. Those files are lost with its disks.'
    api POST '/api/v1/machines/work1/reimage?dry_run=true' '{}'
    assert_json .erases '{"volumes":["scratch"],"exports":["/export"]}'
    assert_equal "$(reimaged)" work2
}

@test "a reimaging stops at a volume that it did not name, and goes ahead once it has" {
    on_machine work1 sh -c 'echo "$(hostname -I) alias.example" >>/etc/hosts'
    define_volume late alias.example:/late nfs
    machine_work work1 reimage failed
    assert_contains "$(json .error)" 'Nothing was erased: work1 turns out to keep the volume late'
    assert_equal "$(reimaged)" work2

    machine_work work1 reimage
    assert_equal "$(reimaged)" 'work2 work1'
    assert_answers_match_openapi
}

@test "a volume among Drover's own folders is refused, and cleaning spares one that is there already" {
    define_volume inside /var/lib/drover/data
    assert_code 422
    assert_contains "$(json '.errors[0].message')" 'Drover empties /var/lib/drover/'

    sql "update volumes set source = '/var/lib/drover/data/team' where name = 'scratch'"
    on_machine head sh -c 'mkdir -p /var/lib/drover/data/team && echo precious >/var/lib/drover/data/team/file'
    machine_work head clean failed
    assert_contains "$(json .error)" "/var/lib/drover/data/team is a volume's folder"
    assert_equal "$(on_machine head cat /var/lib/drover/data/team/file)" precious
}

@test "a machine that missed its release is reimaged after its late cleaning" {
    : >"$CONSOLE/reimaged"
    sql "update machines set held_reason = 'It did not answer.', missed_release_at = now() - interval '6 minutes'
        where name = 'work2'"
    stop_console && resume_console # chores run at the start
    wait_until 180 test -s "$CONSOLE/reimaged"
    wait_until 180 machine_work_has_ended work2
    assert_json '"\(.kind) \(.state)"' 'reimage succeeded'
    assert_equal "$(reimaged)" work2
    assert_equal "$(sql "select state from operations where title = 'Clean work2'")" succeeded
    wait_for_machine work2 free
}
