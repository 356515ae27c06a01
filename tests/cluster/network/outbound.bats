#!/usr/bin/env bats
# What local nodes reach beyond their cluster. The whole console runs on the stand-in laptop of internet.bash.

load ../../support/all
load ../../support/internet
load ../../support/members

bats_require_minimum_version 1.5.0
export MEMBERS_CLUSTER=demo

# The cluster begins with no way out, as one of an earlier release does, and has a job when it gets one.
setup_file() {
    start_internet
    start_console
    create_cluster demo '{"plan": "local-cpu", "workers": 1}'
}

teardown_file() { remove_laptop; }
teardown() { show_laptop_logs; }

@test "a running cluster gains a way out when the console starts, and its job runs on" {
    assert_refused 203.0.113.10
    has_no slirp4netns
    on_node demo login sh -c 'echo "# of root" >/etc/resolv.conf'
    job=$(on_login demo 'sbatch --parsable -o /dev/null --wrap "sleep 600"')
    wait_until 60 on_login demo "squeue -h -t RUNNING -j $job | grep -q ."

    echo 'Acquire::http::Proxy::mirror.invalid "http://www.test/";
          Acquire::https::Proxy "http://name:secret@www.test/";' >"$CONSOLE/apt.conf"
    APT_CONFIG=$CONSOLE/apt.conf DROVER_HTTPS_PROXY=http://www.test:3128 DROVER_LOCAL_OUTBOUND=on restart_console
    wait_until 60 reaches worker-1 www.test
    wait_until 60 reaches login www.test
    assert_contains "$(on_node demo login cat /etc/resolv.conf)" '# of root'
    assert_equal "$(on_login demo "squeue -h -j $job -O State,RestartCnt" | xargs)" 'RUNNING 0'
    on_login demo "scancel $job"
}

@test "a member's job installs with pip and clones with git" {
    add_member ada
    run -0 as_member ada 'srun bash -ec "
        pip install --quiet --target packages --index-url http://www.test/simple --trusted-host www.test standin
        PYTHONPATH=packages python3 -c \"import standin\"
        git clone --quiet http://www.test/standin.git
        cat standin/README
        printenv https_proxy"'
    assert_contains "$output" $'imported standin\ncloned standin\nhttp://www.test:3128'
}

@test "apt goes through the host's proxy, and no node learns a proxy's password" {
    on_login demo 'echo "deb [trusted=yes] http://mirror.invalid/ ./" >/etc/apt/sources.list &&
        apt-get -qq update && apt-get -qq install standin'
    assert_equal "$(on_login demo "dpkg-query --show --showformat '\${Status}' standin")" 'install ok installed'
    assert_lacks "$(on_login demo 'apt-config dump')" secret
}

@test "a large file arrives unchanged" {
    head -c 50M /dev/urandom >"$INTERNET/www/large"
    assert_equal "$(on_node demo worker-1 sh -c 'curl --silent --max-time 120 http://www.test/large | md5sum')" \
        "$(md5sum <"$INTERNET/www/large")"
}

@test "the host and link-local addresses stay closed, even to a root without a firewall" {
    on_node demo login nft flush ruleset
    for host in 198.51.100.1:8000 198.51.100.255:8000 169.254.7.7:8000 169.254.88.{2,3}:8000 10.88.0.{1,2}:8000 \
        '[2001:db8::1]:8000'; do
        assert_refused "$host"
    done
    assert_equal "$(grep -c GET "$INTERNET/laptop.log")" 1
}

@test "root gets nowhere by routing a published address out, or by a false source" {
    api GET /clusters/demo
    published=$(json .ssh.host)
    on_node demo worker-1 sh -ec "sysctl --quiet net.ipv4.conf.eth0.route_localnet=1
        ip route add $published via 10.88.0.1 table local; ip address add 192.0.2.9/32 dev lo"
    assert_contains "$(on_node demo worker-1 ip route get "$published")" 'via 10.88.0.1'
    refute fetch worker-1 "$published:8000" --max-time 1
    assert_equal "$(grep -c GET "$INTERNET/laptop.log")" 1
    refute fetch worker-1 203.0.113.10 --interface 192.0.2.9 --max-time 1
}

@test "the host's resolver on loopback also answers over TCP" {
    on_node demo login env RES_OPTIONS=use-vc getent hosts www.test
}

@test "an address that the host gains is closed at once, and opens when the host leaves it" {
    reaches login 203.0.113.99:8000
    ip address add 203.0.113.99/32 dev wifi
    assert_refused 203.0.113.99:8000
    ip address delete 203.0.113.99/32 dev wifi
    reaches login 203.0.113.99:8000
}

@test "a bridge's guests are closed, unless the bridge is the host's way out" {
    printf '%s\n' 'link add docker0 type bridge' 'link add port type veth peer name guest netns '"$INTERNET/namespace" \
        'link set port master docker0 up' 'address add 172.17.0.1/16 dev docker0' 'link set docker0 up' | ip -batch -
    printf '%s\n' 'address add 172.17.0.2/16 dev guest' 'link set guest up' | in_internet ip -batch -
    wait_until 30 curl --silent --fail --noproxy '*' http://172.17.0.2/who
    assert_refused 172.17.0.2
    reaches login 198.51.100.2
    ip route replace default via 172.17.0.2
    reaches login 172.17.0.2
    ip route replace default via 198.51.100.2
}

@test "while the host is offline, nodes fail at once" {
    ip route delete default
    assert_refused 203.0.113.10
    ip route add default via 198.51.100.2
    reaches login 203.0.113.10
}

@test "slirp4netns runs without the host's files, as no user of the host" {
    pid=$(pids_of slirp4netns)
    assert_equal "$(cd "/proc/$pid/root" && echo *)" 'etc run'
    assert_equal "$(ps -o uid= -p "$pid" | xargs)" "$(cut -d ' ' -f 1 "$DROVER_HOME/local/ids")"
}

@test "switching it off closes it for running nodes, and leaves their files as root had them" {
    restart_console
    wait_until 60 has_no slirp4netns
    wait_until 60 on_node demo login sh -c '! grep nameserver /etc/resolv.conf'
    assert_equal "$(on_node demo login cat /etc/resolv.conf)" '# of root'
    on_node demo login ip route add default via 10.88.0.1
    run -28 fetch login 203.0.113.10 --max-time 1
}
