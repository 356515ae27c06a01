#!/usr/bin/env bats
# Local nodes' way out, under load and through faults, on the stand-in laptop of internet.bash.

load ../support/all
load ../support/internet

bats_require_minimum_version 1.5.0
export DROVER_LOCAL_OUTBOUND=on

# More nodes than the 16 that slirp4netns remembers.
setup_file() {
    start_internet
    start_console
    create_cluster demo '{"plan": "local-cpu", "workers": 20}'
}

teardown_file() { remove_laptop; }
teardown() { show_laptop_logs; }

@test "making a cluster and running a job look up no name, so a slow resolver slows neither" {
    on_login demo 'srun -N2 true && sbatch --wait -o /dev/null --wrap true && sacct && sudo true'
    assert_equal "$(grep 'query\[' "$INTERNET/resolver.log" | grep -v www.test)" ''
}

@test "each node's first lookup is answered at the first try" {
    on_login demo 'srun -N20 env RES_OPTIONS="attempts:1 timeout:3" getent ahosts www.test >/dev/null'
}

@test "nodes follow the host to another resolver" {
    start_server other nsenter --net="$INTERNET/namespace" /usr/sbin/dnsmasq --no-daemon --conf-file=/dev/null \
        --no-resolv --no-hosts --local /#/ --host-record office.test,203.0.113.10
    printf 'nameserver %s\n' 2001:db8::2 169.254.7.7 >"$INTERNET/resolv.conf"
    wait_until 60 reaches login office.test
    echo 'nameserver 127.0.0.53' >"$INTERNET/resolv.conf"
    wait_until 60 reaches login www.test
}

@test "all workers download at once" {
    head -c 10M /dev/urandom >"$INTERNET/www/large"
    run -0 on_login demo 'srun -N20 sh -c "curl --silent --max-time 100 http://www.test/large | md5sum"'
    assert_equal "$(uniq --count <<<"$output" | xargs)" "20 $(md5sum <"$INTERNET/www/large" | xargs)"
}

@test "a large upload arrives unchanged" {
    start_server sink nsenter --net="$INTERNET/namespace" /usr/bin/python3 -uc 'import hashlib, socket
listener = socket.create_server(("", 9000))
print("listening")
while True:
    print(hashlib.md5(listener.accept()[0].makefile("rb").read()).hexdigest())'
    wait_until 30 grep -q listening "$INTERNET/sink.log"
    sum=$(on_node demo login bash -c 'head -c 100M /dev/urandom >/tmp/large && cat /tmp/large >/dev/tcp/www.test/9000 && md5sum /tmp/large')
    wait_until 60 grep -q "${sum%% *}" "$INTERNET/sink.log"
}

@test "the way out comes back after either of its processes is killed" {
    for name in slirp4netns drover-uplink; do
        pid=$(pids_of "$name")
        kill -KILL "$pid"
        wait_until 30 process_gone "$pid"
        wait_until 60 reaches worker-1 203.0.113.10
    done
    assert_equal "$(pids_of slirp4netns | wc -l)" 1
}

@test "nodes that boot have it, also after the keeper was killed" {
    supervisor=$(drover local list | awk '$2 == "login" { print $4 }')
    kill -KILL "$(ps -o ppid= -p "$supervisor" | xargs)"
    wait_until 30 process_gone "$supervisor"
    wait_until 120 reaches worker-1 www.test
}

@test "where slirp4netns is lacking, the check and the doctor say what to install, and nodes run on without a way out" {
    run drover doctor
    assert_contains "$output" 'They can run on this host, and reach out through it'
    mount --bind /bin/false "$(command -v slirp4netns)"
    run -0 drover local check
    assert_contains "$output" 'sudo apt-get install slirp4netns'
    run drover doctor
    assert_contains "$output" 'but cannot reach out'
    kill -KILL "$(pids_of drover-uplink)"
    wait_until 60 grep -q 'has no way out: Local nodes need slirp4netns' "$DROVER_HOME/logs/local.log"
    wait_until 60 on_login demo 'test ! -s /etc/resolv.conf'
    umount "$(command -v slirp4netns)"
    assert_refused 203.0.113.10
    restart_console
    wait_until 60 reaches worker-1 www.test
}

@test "a terminated cluster leaves no process of its way out" {
    api POST /clusters/demo/actions/terminate
    assert_code 202
    wait_for_operation "$(json .operation)"
    has_no drover-uplink
    wait_until 30 has_no slirp4netns
}
