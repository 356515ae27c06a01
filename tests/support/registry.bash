# Debian's docker-registry on a cluster's login node, where every node reaches it as login:PORT.
# The port is REGISTRY_PORT, or 5000. Give it to every call about a second registry.

registry_address() {
    echo "login:${REGISTRY_PORT:-5000}"
}

# On the login node.
registry_folder() {
    echo "/var/tmp/registry-${REGISTRY_PORT:-5000}"
}

# The file on this machine with the authority that signed a TLS registry's certificate.
registry_ca() {
    echo "$CONSOLE/registry-${REGISTRY_PORT:-5000}/ca.crt"
}

# make_registry_certificate FOLDER
make_registry_certificate() {
    local new=(openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2)
    "${new[@]}" -subj '/CN=Test registry authority' -keyout "$1/ca.key" -out "$1/ca.crt" 2>/dev/null
    "${new[@]}" -subj /CN=login -addext subjectAltName=DNS:login -addext basicConstraints=CA:FALSE \
        -CA "$1/ca.crt" -CAkey "$1/ca.key" -keyout "$1/tls.key" -out "$1/tls.crt" 2>/dev/null
}

# htpasswd_line USER:PASSWORD. The registry takes only bcrypt, which reads 72 bytes.
htpasswd_line() {
    perl -e '($user, $password) = split /:/, shift, 2;
        print "$user:", crypt(substr($password, 0, 72), q($2b$04$abcdefghijklmnopqrstuu)), "\n"' "$1"
}

# start_registry CLUSTER [--tls] [USER:PASSWORD...]: without users it is open to all, and without --tls it speaks plain
# HTTP. Nodes pull from it only after trust_registry, or once the project has an entry for it.
start_registry() {
    local cluster=$1 here there user
    here=$(dirname "$(registry_ca)") there=$(registry_folder)
    shift
    mkdir -p "$here"
    printf '%s\n' 'version: 0.1' 'log: {level: error}' "storage: {filesystem: {rootdirectory: $there/storage}}" 'http:' \
        "  addr: :${REGISTRY_PORT:-5000}" >"$here/config.yml"
    if [[ ${1:-} == --tls ]]; then
        shift
        make_registry_certificate "$here"
        echo "  tls: {certificate: $there/tls.crt, key: $there/tls.key}" >>"$here/config.yml"
    fi
    if (($#)); then
        for user; do htpasswd_line "$user"; done >"$here/htpasswd"
        echo "auth: {htpasswd: {realm: test, path: $there/htpasswd}}" >>"$here/config.yml"
    fi
    jq --null-input --arg host "$(registry_address)" --arg user "${1:-}" \
        '{auths: (if $user == "" then {} else {($host): {auth: ($user | @base64)}} end)}' >"$here/auth.json"
    tar --create --directory "$here" . --directory /usr/bin docker-registry |
        on_node "$cluster" login sh -c "mkdir -m 700 $there && tar --extract --no-same-owner --no-overwrite-dir -C $there"
    on_login "$cluster" "cd $there && setsid --fork ./docker-registry serve config.yml </dev/null >access.log 2>error.log"
    wait_until 30 on_node "$cluster" login bash -c ": 2>/dev/null </dev/tcp/127.0.0.1/${REGISTRY_PORT:-5000}"
}

# trust_registry CLUSTER: has skopeo on the cluster's present nodes accept it, behind the console's back.
trust_registry() {
    local node
    for node in $(sql "select name from nodes where cluster_id = $(cluster_id "$1")"); do
        printf '[[registry]]\nlocation = "%s"\ninsecure = true\n' "$(registry_address)" |
            on_node "$1" "$node" sh -c "umask 022 && cat >/etc/containers/registries.conf.d/test-${REGISTRY_PORT:-5000}.conf"
    done
}

# mirror_registry CLUSTER HOST: has the cluster's present nodes ask it in place of that registry.
mirror_registry() {
    local node
    for node in $(sql "select name from nodes where cluster_id = $(cluster_id "$1")"); do
        printf '[[registry]]\nprefix = "%s"\nlocation = "%s"\ninsecure = true\n' "$2" "$(registry_address)" |
            on_node "$1" "$node" sh -c "umask 022 && cat >/etc/containers/registries.conf.d/test-$2.conf"
    done
}

# push_image CLUSTER SOURCE REPOSITORY:TAG, as the first user. SOURCE is on the login node, in skopeo's words:
# oci:/tmp/layout:tiny, oci-archive:/shared/tiny.tar.
push_image() {
    on_node "$1" login skopeo copy --quiet --dest-tls-verify=false --dest-authfile "$(registry_folder)/auth.json" \
        "$2" "docker://$(registry_address)/$3"
}

# blob_downloads CLUSTER REPOSITORY: how many it has sent. One pull takes each layer and the configuration.
blob_downloads() {
    on_node "$1" login cat "$(registry_folder)/access.log" |
        awk -v path="/v2/$2/blobs/sha256:" '$6 == "\"GET" && index($7, path) == 1 && $9 == 200 { n++ } END { print n + 0 }'
}

# signal_registry CLUSTER SIGNAL: STOP makes downloads wait, CONT lets them go on, and TERM ends it.
signal_registry() {
    on_node "$1" login sh -c "for pid in \$(pgrep -x docker-registry); do
        [ \"\$(readlink /proc/\$pid/cwd)\" != $(registry_folder) ] || kill -$2 \$pid; done"
}
