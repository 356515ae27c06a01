#!/usr/bin/env bats
# shellcheck disable=SC2034 # `body` is for the helpers of request.bash
# Local nodes: what they cannot reach, who can reach them, and what they survive.

load ../../support/all

setup_file() {
    start_console
    sql "insert into security_groups (project_id, name) select id, 'office' from projects where name = 'default';
         insert into security_rules (group_id, protocol, first_port, last_port, source)
         select id, 'tcp', 22, 22, '127.0.8.0/24' from security_groups where name = 'office'"
    submit_cluster open '{"plan": "local-cpu", "workers": 2}'
    submit_cluster office '{"plan": "local-cpu", "workers": 1, "security_groups": ["office"]}'
    wait_for_status open Running
    wait_for_status office Running
}

teardown_file() {
    remove_console
}

teardown() {
    show_console_log
}

# A cluster that only the provider knows, for calls that no action of the console makes.
BARE=900
BARE_HOST=127.9.$((BATS_ROOT_PID / 250 % 250 + 1)).$((BATS_ROOT_PID % 250 + 1))

# work ACTION FENCE [JSON]: asks as the runner does, for the bare cluster's one node, which JSON adds to. Sets `body`.
work() {
    local image
    image=$(jq '.nodes[0].image' "$DROVER_HOME/local/clusters/$(cluster_id open)/cluster.json")
    body=$(jq --null-input "{id: $BARE, fence: $2, nodes: [{name: \"bare\", image: $image} + ${3:-null}],
        volumes: [{id: $BARE, mount_path: \"/data/set\", read_only: true}]}" | drover local work "$1")
}

publish() {
    work publish 5 "{hosts: [\"$BARE_HOST\"], rules: [$1 | {protocol: \"tcp\", first_port: ., last_port: ., source: \"0.0.0.0/0\"}]}"
}

on_bare() {
    drover local enter "$BARE" bare "$@"
}

# The first line that a server sends: greeting HOST PORT.
greeting() {
    timeout 30 bash -c "head -n 1 </dev/tcp/$1/$2"
}

supervisor_pid() {
    drover local list | awk -v cluster="$1" -v node="$2" '$1 == cluster && $2 == node { print $4 }'
}

keeper_pid() {
    ps -o ppid= -p "$(supervisor_pid "$(cluster_id open)" login)" | xargs
}

descendants() {
    ps -e -o pid=,ppid= | awk -v top="$1" '{ parent[$1] = $2 }
        END { for (pid in parent) for (up = pid; up in parent; up = parent[up]) if (parent[up] == top) print pid }' |
        with_start_times
}

# Addresses, endpoints and the login node's host key.
identities() {
    drover local list | awk '{ print $1, $2, $3, $5 }'
    api GET /clusters/open
    ssh-keyscan -T 30 -t ed25519 -p "$(json .ssh.port)" "$(json .ssh.host)" 2>/dev/null | grep ssh-ed25519
}

all_nodes_run() {
    [[ $(drover local list) != *stopped* ]] && on_login open true
}

@test "a node sees none of the host's files or processes, and its root is not the host's" {
    refute on_node open login test -e "$DROVER_HOME"
    refute on_node open login test -e "/proc/1/root/../..$DROVER_HOME"
    assert_lacks "$(on_node open login ps -e -o comm=)" postgres
    assert_equal "$(on_node open login ps -o comm= -p 1)" s6-svscan

    on_login open 'touch /shared/by-root'
    owner=$(stat --format %u "$DROVER_HOME"/local/volumes/*/by-root)
    assert_equal "$owner" "$(cut -d ' ' -f 1 "$DROVER_HOME/local/ids")"
    ((owner != 0 && owner != EUID))
}

@test "a node reaches its own cluster, and neither another cluster nor the host" {
    # Addresses repeat between clusters, but only `open` has a second worker.
    address=$(drover local list | awk '$2 == "worker-2" { print $3 }')
    assert_contains "$(on_node open login bash -c "head -n 1 </dev/tcp/$address/22")" SSH-2.0
    run on_node office login bash -c "head -n 1 </dev/tcp/$address/22"
    assert_contains "$output" 'No route to host'

    for host in 127.0.0.1 10.88.0.1; do
        run on_node open login bash -c "true </dev/tcp/$host/${URL##*:}"
        assert_contains "$output" 'Connection refused'
    done
    assert_equal "$(on_node open login ip route show default)" ''
}

@test "the gateway lets in only the sources that a rule names" {
    assert_contains "$(on_login office -b 127.0.8.7 printenv SSH_CLIENT)" '10.88.0.2 '
    refute on_login office -b 127.0.9.7 true
    refute on_login office true
    on_login open -b 127.0.9.7 true
}

@test "a file larger than any buffer passes the gateway unchanged" {
    head -c 8M /dev/urandom >"$CONSOLE/sample"
    on_login open cat <"$CONSOLE/sample" >"$CONSOLE/echo"
    cmp "$CONSOLE/sample" "$CONSOLE/echo"
}

@test "a read-only volume stays so for the node's root" {
    work acquire 5
    assert_json .error null
    refute on_bare mount -o remount,bind,rw /data/set
    refute on_bare umount --lazy /data/set
    run on_bare touch /data/set/file
    assert_contains "$output" 'Read-only file system'
}

@test "ports open and close with the rules, at the same endpoint" {
    work acquire 5
    on_bare /usr/sbin/sshd -p 80 -o PidFile=none
    publish '22, 80'
    host=$BARE_HOST port=$(json '.nodes[0].port')
    assert_contains "$(wait_until 30 greeting "$host" 10080)" SSH-2.0

    publish 22
    assert_json '.nodes[0] | [.hosts[0], .port]' "[\"$host\",$port]"
    refute greeting "$host" 10080
    assert_contains "$(greeting "$host" "$port")" SSH-2.0
}

@test "a program of the host that has port 2222 never answers for a node" {
    require_root
    work release 5
    work acquire 5
    # The gateway listens in its caller's network: here a private one, in which the port is taken on all addresses.
    drover() {
        unshare --net perl -MIO::Socket::INET -e '$^F = 9; system "ip link set lo up";
            $taken = IO::Socket::INET->new(LocalPort => 2222, Listen => 1) or die; exec @ARGV' "$DROVER_PROGRAM" "$@"
    }
    publish 22
    assert_json '[.error, .nodes[0].port]' '[null,2223]'
}

@test "a reboot keeps the disk and the host key, and runs the boot script once" {
    work acquire 5
    key=$(json '.nodes[0].host_key')
    on_bare sh -c 'touch /run/before; echo "#!/bin/sh
        echo booted >>/etc/boots" >/var/lib/drover/boot; chmod +x /var/lib/drover/boot'
    work reboot 5
    assert_json '.nodes[0].host_key' "$key"
    refute on_bare test -e /run/before
    wait_until 30 on_bare sh -c 's6-svstat -o up,wantedup /run/service/boot | grep -qx "false false"'
    assert_equal "$(on_bare cat /etc/boots)" booted
}

@test "a node that cannot boot says why, and a link on its disk does not lead to the host" {
    work acquire 5
    on_bare sh -c "echo '#!/bin/sh
        echo The disk is damaged; exit 1' >/usr/local/sbin/s6-svscan; chmod +x /usr/local/sbin/s6-svscan"
    work reboot 5
    assert_json '.nodes[0].fault' 'The node ended while booting: The disk is damaged'

    work release 5
    work acquire 5
    on_bare sh -c "mv /data /old; mkdir -p '$CONSOLE'; ln -s '$CONSOLE' /data"
    work reboot 5
    on_bare mountpoint "$CONSOLE/set"
    refute test -e "$CONSOLE/set"
}

@test "another image renews the disk but for homes and state, and does so once" {
    work acquire 5
    key=$(jq -r '.nodes[0].host_key' <<<"$body")
    other="{image: $(jq '.nodes[0].image + "/."' <<<"$body")}"
    on_bare touch /opt/old /root/kept /var/lib/drover/kept
    work set_image 5 "$other"
    assert_json '.nodes[0].host_key' "$key"
    on_bare sh -c 'test ! -e /opt/old && test -e /root/kept && test -e /var/lib/drover/kept && touch /run/this-boot'
    work set_image 5 "$other"
    on_bare test -e /run/this-boot
}

@test "a lower fence is refused, and a release takes the processes and the disk but not the volume" {
    work acquire 5
    mapfile -t pids < <(descendants "$(supervisor_pid "$BARE" bare)")
    ((${#pids[@]} > 2))
    work release_all 4
    assert_json .stale true
    on_bare true

    work release_all 6
    assert_all_gone "${pids[@]}"
    refute test -e "$DROVER_HOME/local/clusters/$BARE/nodes/bare"
    test -d "$DROVER_HOME/local/volumes/$BARE"
    work acquire 5
    assert_json .stale true
}

@test "nodes outlive the console, and come back from their disks after a stop" {
    before=$(identities)
    on_login open 'echo kept >/root/note'
    mapfile -t pids < <(descendants "$(keeper_pid)")
    id=$(cluster_id open)
    stop_console
    assert_equal "$(drover local enter "$id" worker-2 hostname)" worker-2

    drover local stop
    assert_all_gone "${pids[@]}"
    resume_console
    wait_until 120 all_nodes_run
    assert_equal "$(identities)" "$before"
    assert_equal "$(on_login open cat /root/note)" kept
    wait_until 120 on_login open 'timeout 20 srun -N2 true'
}

@test "a killed keeper takes its nodes with it, and the console boots them again, once" {
    before=$(identities)
    keeper=$(keeper_pid)
    mapfile -t pids < <(descendants "$keeper")
    ((${#pids[@]} > 20))
    kill -KILL "$keeper"
    wait_until 60 assert_all_gone "${pids[@]}"
    wait_until 120 all_nodes_run
    assert_equal "$(identities)" "$before"
    assert_equal "$(pgrep --count --parent "$(keeper_pid)" --exact drover-node)" 7
}

@test "where user namespaces are forbidden, the check says how to allow them" {
    run env DROVER_HOME="$CONSOLE/other" unshare --map-root-user sh -c \
        "echo 0 >/proc/sys/user/max_user_namespaces; '$DROVER_PROGRAM' local check"
    assert_equal "$status" 1
    assert_contains "$output" 'To allow them, run: echo user.max_user_namespaces='
}
