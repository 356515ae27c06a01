#!/usr/bin/env bats
# Live mounts and the operator's attach command, on a head node and a worker. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load support/all
load ../support/network

PUBLIC=10.77.0.201

setup_file() {
    local name
    start_lab
    for name in files head node1; do
        make_machine "$name"
    done
    boot_machines files head node1
    share_files files head node1
    on_machine files sh -c 'mkdir /srv/first /srv/second && echo sample >/srv/second/data'
    for name in head node1; do
        on_machine "$name" sh -c 'install -D /dev/null /usr/lpp/mmfs/bin/mmfsd'
    done
    on_machine head ip address add 169.254.7.1/16 scope link dev eth0
    on_machine node1 ip address add 169.254.7.2/16 scope link dev eth0
    start_console
    add_site "$(jq -nc --arg attach_command "LAB='$LAB' '$checkout/tests/machines/support/attach'" \
        '{$attach_command, public_addresses: ["10.77.0.200/30"], vpc_ranges: ["10.77.0.210"]}')"
    register_machine head service
    register_machine node1 lab-cpu
    wait_for_machine head free
    wait_for_machine node1 free
    add_volume srv "{\"mount_type\": \"fuse.sshfs\", \"source\": \"root@$(machine_address files):/srv/first\"}"
    add_volume second "{\"mount_type\": \"fuse.sshfs\", \"source\": \"root@$(machine_address files):/srv/second\"}"
    create_cluster lab "$(lab_cluster '{"workers": 1}')"
}

teardown_file() { remove_console; }
teardown() { show_console_log && show_machine_logs; }

has_no_addresses() {
    api GET /addresses
    [[ $(json .total) == 0 ]]
}

is_attached_again() {
    browse /projects/default/clusters/lab/nodes # a viewer makes the collector look often
    on_machine head ip -o address | grep -qF " $PUBLIC/" && [[ $(address_of public answers) == true ]]
}

# reaches FROM ADDRESS PORT: a refusal counts, since the firewall drops without one.
reaches() {
    local status=0
    on_machine "$1" timeout 1 bash -c ": </dev/tcp/$2/$3" 2>/dev/null || status=$?
    ((status != 124))
}

@test "the firewall admits a file system's servers, peers' link-local addresses and the site's trusted ranges" {
    local worker head
    worker=$(machine_address node1) head=$(machine_address head)
    reaches files "$worker" 1191
    reaches head 169.254.7.2 9100
    refute reaches files "$worker" 9100
    api PATCH /api/v1/sites/lab "{\"trusted_ranges\": [\"$(machine_address files)\"]}"
    assert_code 200
    wait_until 60 reaches files "$worker" 9100
    reaches files "$head" 9100
    refute reaches files "$worker" 6818
    api PATCH /api/v1/sites/lab '{"trusted_ranges": []}'
    wait_until 60 refute reaches files "$worker" 9100
}

@test "a login node opens a file system's port to private addresses only" {
    reaches files "$(machine_address head)" 1191
    on_machine files ip address add 203.0.113.1/24 dev eth0
    on_machine head ip address add 203.0.113.2/24 dev eth0
    on_machine node1 ip address add 203.0.113.3/24 dev eth0
    reaches files 203.0.113.3 1191
    refute reaches files 203.0.113.2 1191
    on_machine head ip address delete 203.0.113.2/24 dev eth0
    on_machine node1 ip address delete 203.0.113.3/24 dev eth0
}

@test "a mount that one machine cannot make is taken off the other" {
    on_machine node1 mv /etc/ssh/files.key /root
    change POST /volumes '{"name": "second", "mount_path": "/second"}' failed
    on_machine node1 mv /root/files.key /etc/ssh
    assert_contains "$(json .error)" 'worker-1: /second could not be mounted'
    refute on_machine head mountpoint /second
    assert_equal "$(mounts)" /shared:mounted
    assert_equal "$(on_login lab sinfo --noheader --format=%t)" idle
}

@test "a volume is mounted, held by a job, and then unmounted for good" {
    change POST /volumes '{"name": "second", "mount_path": "/second"}'
    job=$(on_login lab 'sbatch --parsable --chdir=/second --wrap "cp data copy; until test -e stop; do sleep 0.2; done"')
    wait_until 60 on_machine files test -s /srv/second/copy
    change DELETE /volumes/second '' failed
    assert_contains "$(json .error)" "/second is needed by job $job of root"
    [[ $(json '.steps[].outputs[] | select(.node == "worker-1").output') == *"/second is in use by "*"user root, job $job)"* ]] ||
        fail "$body"
    on_login lab "touch /second/stop; while squeue --noheader | grep -q .; do sleep 0.2; done
        scontrol show job $job | grep JobState=COMPLETED"
    change DELETE /volumes/second ''
    for name in head node1; do
        refute on_machine "$name" grep /second /proc/1/mountinfo /var/lib/drover/volumes
    done
    on_machine files test -s /srv/second/copy
}

@test "the attach command gives addresses that answer, and its failure is shown and can be retried" {
    assert_equal "$(address_of public)" "$PUBLIC"
    touch "$LAB/attach-fails"
    change POST /network/vpc-ip '{}' failed
    assert_contains "$body" 'The switch does not answer'
    assert_all_answer 2
    rm "$LAB/attach-fails"
    change POST /network/apply '{}'
    assert_all_answer 3
    change DELETE /network/vpc-ip ''
    refute on_machine head sh -c 'ip -o address | grep 10.77.0.210'

    api POST /addresses '{"site": "lab"}'
    assert_json .address 10.77.0.202
    reserved=$(json .id)
    api POST /addresses '{"site": "lab"}'
    assert_contains "$body" 'no free public IP'
    api DELETE "/addresses/$reserved"
}

@test "an address comes back after a reboot" {
    sign_in
    reboot_machines head
    wait_until 180 is_attached_again
    ssh_at "$PUBLIC"
}

@test "Terminate finishes although detaching fails, and the address is free only once that works" {
    touch "$LAB/attach-fails"
    end_cluster lab
    api GET /addresses
    assert_json '.items[] | [.state, .fault]' '["detaching","The attach command exited with 1"]'
    rm "$LAB/attach-fails"
    wait_until 60 has_no_addresses
    refute on_machine head sh -c "ip -o address | grep $PUBLIC"
    assert_released head node1
}
