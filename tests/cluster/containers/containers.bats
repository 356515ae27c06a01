#!/usr/bin/env bats
# Containers and MPI on one cluster of the default image. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../../support/all
load ../../support/members
load ../../support/registry

export MEMBERS_CLUSTER=box
PAGE=/projects/default/clusters/box/containers
TINY=--container=/shared/containers/tiny

setup_file() {
    start_console
    create_cluster box
    on_login box 'bash -s /shared/tiny.tar' <"$checkout/tests/support/make-image.sh"
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

# cache NAME SOURCE
cache() {
    members_api POST /containers "$(jq -nc --arg name "$1" --arg source "$2" '$ARGS.named')"
}

# assert_refused NAME SOURCE MESSAGE
assert_refused() {
    cache "$1" "$2"
    assert_code 422
    assert_contains "$(json '.errors[].message')" "$3"
}

assert_cache_holds() {
    assert_equal "$(on_node box login ls -A /shared/containers | xargs)" "$1"
}

page_has() {
    browse $PAGE
    [[ $(page_text) == *"$1"* ]]
}

@test "an MPI all-reduce runs on two nodes" {
    on_login box 'cat >/shared/allreduce.py' <"$checkout/docs/examples/allreduce.py"
    local launch='srun --nodes=2 --ntasks-per-node=1'
    # Debian's build of 26.05 has no PMIx.
    [[ $(on_login box sinfo --version) != *' 26.05.'* ]] || launch="salloc --quiet ${launch#srun } mpirun --allow-run-as-root"
    assert_equal "$(on_login box "$launch python3 /shared/allreduce.py" | sort)" \
        $'worker-1: rank 0 of 2, sum 3\nworker-2: rank 1 of 2, sum 3'
}

@test "an archive is cached through the form, once, and the page shows its srun line" {
    sign_in
    submit_form $PAGE/new 'source= /shared/tiny.tar ' name=tiny volume=shared
    assert_code 303
    wait_until 120 page_has 'srun --container-image=tiny --pty /bin/sh'
    assert_contains "$(page_text)" 'OCI Runtime crun 1.'
    local inode
    inode=$(on_node box login stat -c %i /shared/containers/tiny)
    apply POST /containers '{"name": "tiny", "source": "/shared/tiny.tar"}'
    assert_equal "$(on_node box login stat -c %i /shared/containers/tiny)" "$inode"
    assert_equal "$(on_node box login find /shared/containers -perm /6000)" ''
    assert_cache_holds tiny
}

@test "two members run the one image on two nodes, as themselves, with their volumes and GPUs" {
    local name job='echo $SLURMD_NODENAME $(marked -un) $(cat /etc/release) $FROM_IMAGE $(ls /dev/nvidia$CUDA_VISIBLE_DEVICES) >out.$SLURM_NODEID'
    local in_terminal="python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])'"
    for name in researcher1 researcher2; do
        add_member $name
        assert_equal "$(as_member $name "srun --nodes=2 --gres=gpu:1 $TINY sh -c '$job' && cat out.*")" \
            "$(printf "worker-%s $name tiny yes /dev/nvidia0\n" 1 2)"
    done
    assert_contains "$(as_member researcher2 "srun $TINY ls ../researcher1 2>&1")" 'Permission denied'
    assert_equal "$(as_member researcher1 "sbatch --quiet --wait --output=batch $TINY --wrap 'cat /etc/release' && cat batch")" tiny
    assert_contains "$(as_member researcher1 "$in_terminal srun $TINY --pty ls -l /proc/self/fd/0" </dev/null)" /dev/pts/
    assert_contains "$(on_login box "srun $TINY sh -c 'echo changed >/etc/release' 2>&1")" 'Read-only file system'
}

@test "a volume that is mounted later shows in the container, beside the image's own files" {
    api POST /volumes '{"name": "later", "site": "local", "kind": "sfs"}'
    assert_code 201
    wait_until 30 volume_is_healthy later
    apply POST /volumes '{"name": "later", "mount_path": "/mnt/later"}'
    on_login box 'touch /mnt/later/file'
    assert_equal "$(as_member researcher1 "srun $TINY sh -c 'echo /mnt/* /mnt/later/f*'")" '/mnt/kept /mnt/later /mnt/later/file'
}

volume_is_healthy() {
    api GET "/volumes/$1"
    [[ $(json .health.state) == healthy ]]
}

@test "a download shows its progress, lets other operations pass, and leaves nothing when it is cancelled" {
    start_registry box robot:sesame
    push_image box oci:/tmp/layout:tiny tiny:1
    api POST /registries '{"address": "login:5000", "username": "robot", "password": "sesame", "plain_http": true}'
    assert_code 201
    signal_registry box STOP
    cache pulled docker://login:5000/tiny:1
    assert_code 202
    local import
    import=$(json .operation)
    sign_in
    wait_until 60 page_has 'written so far'
    cache pulled login:5000/tiny:1
    assert_json .operation "$import"
    apply POST /containers '{"name": "tiny", "source": "/shared/tiny.tar"}'
    api POST "/operations/$import/cancel" '{}'
    wait_for_operation "$import" cancelled
    assert_cache_holds tiny
    refute on_node box login pgrep skopeo

    signal_registry box CONT
    apply POST /containers '{"name": "pulled", "source": "login:5000/tiny:1", "volume": "shared"}'
    assert_equal "$(on_login box 'srun --container=/shared/containers/pulled cat /etc/release')" tiny
}

@test "bad sources are refused or fail with their cause, and a user's folder is left alone" {
    assert_refused bad 'tiny; touch /tmp/x' 'Invalid reference'
    assert_refused bad --help 'Invalid reference'
    assert_refused bad 'researcher1:secret@login:5000/tiny' 'Leave credentials out'
    assert_refused bad /shared/../etc/passwd "must be on one of the cluster's volumes"
    assert_refused ../bad /shared/tiny.tar lowercase
    assert_refused tiny /shared/other.tar 'taken by /shared/tiny.tar'
    cache bad /shared/allreduce.py
    wait_for_operation "$(json .operation)" failed
    assert_contains "$(json .error)" 'could not be read as an archive'
    on_node box login mkdir /shared/containers/notes
    cache notes /shared/tiny.tar
    wait_for_operation "$(json .operation)" failed
    assert_contains "$(json .error)" 'is no cached image'
    assert_cache_holds 'notes pulled tiny'
}

@test "an image leaves the list, and its files stay" {
    members_api GET /containers
    assert_json '[.items[].name]' '["pulled","tiny"]'
    members_api DELETE "/containers/$(json '.items[0].id')"
    assert_code 204
    answer_is /containers '[.items[].name]' '["tiny"]'
    assert_cache_holds 'notes pulled tiny'
}

@test "a job with GPUs gets the driver's libraries, here a stand-in, and another job does not" {
    on_node box worker-1 sh -c 'gcc -shared -Wl,-soname,libcuda.so.1 -x c /dev/null -o /usr/local/lib/libcuda.so.550 && ldconfig'
    local place
    for place in $TINY --container-image=tiny; do
        assert_contains "$(as_member researcher1 "srun --nodelist=worker-1 --gres=gpu:1 $place sh -c 'ls \$LD_LIBRARY_PATH'")" libcuda.so.1
    done
    refute as_member researcher1 'srun --nodelist=worker-1 --container-image=tiny ls /run/nvidia-driver'
}

@test "a Pyxis that Slurm cannot load stays off, and Drover's plugin goes on serving" {
    on_node box login sh -c 'mkdir -p /etc/enroot/enroot.conf.d /usr/lib/slurm && cp /usr/bin/true /usr/lib/slurm/spank_pyxis.so &&
        printf "%s\n" "#!/bin/sh" "echo 4.1.2" | install /dev/stdin /usr/bin/enroot'
    answer_is /container-runtimes '[.pyxis, .nvidia_toolkit, .warnings, .cache_obstacle]' '[false,null,[],null]'
    apply POST /actions/reconfigure '{}'
    members_api GET /container-runtimes
    assert_contains "$(json '.warnings[0]')" "On login: Pyxis does not load in Slurm $(release_of "$NEWER_IMAGE")"
    assert_equal "$(on_login box 'srun --container-image=tiny cat /etc/release')" tiny
}

@test "the console says what a cluster lacks" {
    sign_in
    sql 'update node_runtimes set has_plugin = false'
    page_has 'srun --container-image is not available until every node'
    sql "update plans set simulated = false where name = 'local-gpu8'; update node_runtimes set has_pyxis = true"
    page_has "A worker lacks NVIDIA's container toolkit"
    sql "update plans set simulated = true where name = 'local-gpu8'; update volumes set kind = 'dataset';
        update node_runtimes set has_pyxis = false"
    page_has 'Images are cached on a read-write volume, and this cluster has none'
    cache more /shared/tiny.tar
    assert_code 409
    sql "update clusters set found_slurm = '22.05.8'"
    page_has 'this cluster refuses srun --container'
    sql 'update clusters set had_containers = true'
    page_has 'This cluster keeps srun --container'
    sql 'update node_runtimes set crun = null'
    page_has 'has no container runtime'
    assert_answers_match_openapi
}
