#!/usr/bin/env bats
# Volumes, addresses and security groups, changed under a running job. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../../support/all
load ../../support/network

PAGE=/projects/default/clusters/lab
NODES=(controller login worker-1 worker-2)

volumes_are_healthy() {
    api GET /volumes
    json --exit-status 'all(.items[]; .health.state == "healthy")' >/dev/null
}

setup_file() {
    start_console
    submit_cluster lab '{"plan": "local-cpu"}'
    api POST /volumes '{"name": "scratch", "site": "local", "kind": "pfs"}'
    api POST /volumes '{"name": "corpus", "site": "local", "kind": "dataset"}'
    wait_until 60 volumes_are_healthy
    wait_for_status lab Running
    sign_in
    # It writes to /scratch once that is there, and may end once that is gone.
    on_login lab 'sbatch --chdir=/tmp --nodelist=worker-1 --wrap "until mountpoint -q /scratch; do sleep 0.2; done
        echo \$SLURM_JOB_ID >/scratch/from-job; until test -e /tmp/may-end && ! mountpoint -q /scratch; do sleep 0.2; done"'
    wait_until 60 job_is RUNNING
}

teardown_file() { remove_console; }
teardown() { show_console_log; }

job_is() {
    [[ $(on_node lab login squeue --noheader --states=all --name=wrap --format=%T) == "$1" ]]
}

nodes_with() {
    local node
    for node in "${NODES[@]}"; do
        ! on_node lab "$node" grep -q " $1 " /proc/1/mountinfo || echo "$node"
    done | xargs
}

folder_of() {
    echo "$DROVER_HOME/local/volumes/$(sql "select id from volumes where name = '$1'")"
}

is_undoing() {
    api GET "/operations/$1"
    [[ $(json '.steps[-1].name') == undo ]]
}

has_space() {
    api GET /clusters/lab/volumes
    json --exit-status 'all(.items[]; .space.size_bytes > 0)' >/dev/null
}

@test "bad paths and the last volume are refused, and a mount that would hide files changes no node" {
    for path in /etc /shared/../etc /shared/data /shared; do
        api POST /clusters/lab/volumes "{\"name\": \"scratch\", \"mount_path\": \"$path\"}"
        assert_json '[.status, .errors[].field]' '[422,"mount_path"]'
    done
    api DELETE /clusters/lab/volumes/shared
    assert_code 409
    assert_contains "$body" 'The last volume'

    on_node lab worker-2 sh -c 'mkdir /scratch && touch /scratch/.notes'
    change POST /volumes '{"name": "scratch", "mount_path": "/scratch"}' failed
    assert_contains "$(json .error)" 'worker-2: /scratch holds files'
    assert_equal "$(nodes_with /scratch)" ''
    assert_equal "$(mounts)" /shared:mounted
}

@test "a retried mount reaches every node, the running job and the page" {
    on_node lab worker-2 rm /scratch/.notes
    api POST "/operations/$(sql "select max(id) from operations where kind = 'mount'")/retry" '{}'
    wait_for_operation "$(json .operation)"
    assert_equal "$(nodes_with /scratch)" "${NODES[*]}"
    wait_until 30 on_node lab login test -s /scratch/from-job
    api DELETE /volumes/scratch
    assert_code 409
    browse "$PAGE/volumes"
    wait_until 90 has_space
    browse "$PAGE/volumes?kind=pfs"
    [[ $(page_text) =~ /scratch\ Mounted\ .*%\ used,\ read\ .*\ ago ]] || fail "$(page_text)"
}

@test "a mount that fails on the last node is taken off the others" {
    on_node lab worker-2 touch /sets
    change POST /volumes '{"name": "corpus", "mount_path": "/sets/corpus"}' failed
    assert_contains "$(json .error)" worker-2
    assert_json '[.steps[].state]' '["succeeded","failed","succeeded"]'
    assert_equal "$(nodes_with /sets/corpus)" ''
    assert_equal "$(mounts)" '/scratch:mounted /shared:mounted'
}

@test "a mount that is killed and then cancelled half way is taken off every node" {
    on_node lab worker-2 sh -c 'cd /usr/local/sbin && printf "%s\n" "#!/bin/sh" \
        "while test -e /usr/local/sbin/stat; do sleep 0.1; done" "exec /usr/bin/stat \"\$@\"" >stat && chmod +x stat'
    api POST /clusters/lab/volumes '{"name": "corpus", "mount_path": "/corpus"}'
    operation=$(json .operation)
    wait_until 60 on_node lab worker-2 mountpoint /corpus
    assert_equal "$(mounts)" '/corpus:mounting /scratch:mounted /shared:mounted'
    kill -KILL "$(pgrep --parent "$(pgrep --parent "$(service_pid drover)" --exact drover-runner)" --exact drover-op)"
    api POST "/operations/$operation/cancel" '{}'
    wait_until 60 is_undoing "$operation"
    on_node lab worker-2 rm /usr/local/sbin/stat
    wait_for_operation "$operation" cancelled
    assert_equal "$(nodes_with /corpus)" ''
    assert_equal "$(mounts)" '/scratch:mounted /shared:mounted'
}

@test "a dataset mounted in the console stays read-only for root, and is there after a reboot" {
    submit_form "$PAGE/volumes/mount" kind=dataset name=corpus mount_path=' /corpus'
    assert_code 303
    wait_for_operation "$(sql "select max(id) from operations where kind = 'mount'")"
    refute on_node lab login touch /corpus/new
    refute on_node lab login mount -o remount,bind,rw /corpus
    jq -n "{id: $(cluster_id lab), fence: $(sql 'select last_value from fences'), nodes: [{name: \"worker-2\"}]}" |
        drover local work reboot
    assert_equal "$(nodes_with /corpus)" "${NODES[*]}"
    submit_form "$PAGE/volumes/corpus/unmount" mount_path=/corpus
    assert_code 303
    wait_for_operation "$(sql "select max(id) from operations where kind = 'unmount'")"
    assert_equal "$(nodes_with /corpus)" ''
}

@test "a volume that a process writes to is reported, and stays" {
    on_node lab login sh -c 'exec >/scratch/log 2>&1 </dev/null; setsid tail -f /scratch/from-job & echo $! >/run/writer'
    change DELETE /volumes/scratch '' failed
    assert_contains "$(json .error)" "login: /scratch is in use by tail (pid $(on_node lab login cat /run/writer), user root)"
    assert_equal "$(nodes_with /scratch)" "${NODES[*]}"
    on_node lab login sh -c 'kill "$(cat /run/writer)"'
}

@test "an unmount that the kernel refuses on the last node is undone on the others" {
    # Like a container, this process sees the volume under another path.
    on_node lab worker-2 sh -c 'exec >/dev/null 2>&1 </dev/null
        setsid unshare --mount --propagation=unchanged sh -c "cd /scratch; mount -t tmpfs none /mnt; mkdir /mnt/old
            cp -a /lib /lib64 /bin /mnt 2>/dev/null; mkdir /mnt/usr; mount --rbind /usr /mnt/usr; pivot_root /mnt /mnt/old
            exec sleep 600" & echo $! >/run/holder'
    wait_until 30 on_node lab worker-2 sh -c 'grep -qx sleep "/proc/$(cat /run/holder)/comm"'
    change DELETE /volumes/scratch '' failed
    assert_json '[.steps[].state]' '["succeeded","failed","succeeded"]'
    assert_equal "$(nodes_with /scratch)" "${NODES[*]}"
    assert_equal "$(mounts)" '/scratch:mounted /shared:mounted'
    on_node lab worker-2 sh -c 'kill "$(cat /run/holder)"'
}

@test "addresses answer as shown, and a Reserved one takes a Floating one's place" {
    floating=$(address_of public)
    change POST /network/vpc-ip '{}'
    vpc=$(address_of vpc)
    assert_all_answer 2
    browse "$PAGE/actions/connect"
    assert_contains "$body" "root@$vpc"
    api POST /clusters/lab/network/vpc-ip '{}'
    assert_code 409
    api DELETE /clusters/lab/network/public-ip
    assert_code 409

    api POST /addresses '{"site": "local"}'
    reserved=$(json .address)
    submit_form "$PAGE/network/public-ip/attach" "address=$reserved"
    wait_for_operation "$(sql "select max(id) from operations where kind = 'addresses'")"
    change DELETE /network/vpc-ip ''
    assert_all_answer 1
    assert_json .ssh.host "$reserved"
    refute ssh_at "$floating"
    refute ssh_at "$vpc"

    change DELETE /network/public-ip ''
    assert_all_answer 1
    refute ssh_at "$reserved"
    api GET /addresses
    assert_json '[.items[] | [.reserved, .state]]' '[[true,"idle"],[false,"attached"]]'
}

@test "groups are attached, narrowed and detached, but for the last with port 22" {
    host=$(address_of public)
    api DELETE /clusters/lab/security-groups/ssh
    assert_code 409
    api POST /security-groups '{"name": "office"}'
    api POST /security-groups/office/rules '{"protocol": "tcp", "ports": "22", "source": "127.0.0.0/8"}'
    rule=$(json .id)
    change POST /security-groups '{"name": "office"}'
    api PATCH "/security-groups/office/rules/$rule" '{"source": "127.0.8.0/24"}'
    assert_code 200
    change DELETE /security-groups/ssh ''
    refute ssh_at "$host"
    ssh_at "$host" -b 127.0.8.1
    browse "$PAGE/network/security-groups/office/detach"
    assert_contains "$(page_text)" 'office is the last group with port 22'
    browse "$PAGE/network/security-groups"
    assert_contains "$(page_text)" 'On the login node: Applied'
}

@test "the job ran through all of that, and finishes after the unmount" {
    on_node lab worker-1 touch /tmp/may-end
    job_is RUNNING
    change DELETE /volumes/scratch ''
    assert_equal "$(nodes_with /scratch)" ''
    wait_until 60 job_is COMPLETED
    test -s "$(folder_of scratch)/from-job"
    test -e "$(folder_of scratch)/log"
}

@test "a volume from creation can go too, and Delete under a writer keeps every file and the Reserved address" {
    change POST /volumes '{"name": "scratch", "mount_path": "/work"}'
    change DELETE /volumes/shared ''
    assert_equal "$(nodes_with /shared)" ''
    on_node lab worker-1 sh -c 'exec >/dev/null 2>&1 </dev/null
        setsid sh -c "while echo \$((n += 1)) >>/work/count; do sleep 0.05; done" &'
    change POST /network/vpc-ip '{}'
    host=$(address_of public)
    api POST "/addresses/$(address_of public id)/reserve" '{}'
    assert_json .reserved true
    written=$(wc -l <"$(folder_of scratch)/count")
    change DELETE '' ''
    assert_equal "$(sed -n "${written}p" "$(folder_of scratch)/count")" "$written"
    test -s "$(folder_of scratch)/from-job"
    api GET /addresses
    assert_json '[.items[] | [.reserved, .state]]' '[[true,"idle"],[true,"idle"]]'
    assert_json '.items[1].address' "$host"
    api DELETE "/addresses/$(json '.items[1].id')"
    assert_code 204
    api GET /address-pools
    assert_json '.items[0].vpc_ranges' '["127.128.0.0/10"]'
    assert_answers_match_openapi
}
