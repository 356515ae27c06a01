#!/usr/bin/env bats
# What people get beside Slurm: the default image's tools and modules, further packages, and the NeMo family. Debian's
# mirror is a stand-in, and so is NeMo's container, in a registry on the login node. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../support/all
load ../support/members
load ../support/registry

export MEMBERS_CLUSTER=lab
PAGE=/projects/default/clusters/lab
NEMO=v1-nemo26.06-slurm24.11-debian13
EXAMPLE=/shared/examples/$NEMO.sbatch

setup_file() {
    "$checkout/tests/support/stand-in-mirror" "$BATS_FILE_TMPDIR/mirror"
    APT_CONFIG=$BATS_FILE_TMPDIR/mirror/apt.conf start_console
    api PATCH "/api/v1/images/$NEMO" "{\"containers\": [\"nemo-26-06=$(registry_address)/nvidia/nemo:26.06\"]}"
    assert_code 200
    add_key
    sign_in
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

newest_operation() {
    sql "select max(id) from operations where kind = '$1' and cluster_id = $(cluster_id "${2:-lab}")"
}

# assert_not_installed PACKAGES MESSAGE
assert_not_installed() {
    members_api POST /actions/install-packages "$(jq -nc --arg packages "$1" '$ARGS.named')"
    assert_code 202
    wait_for_operation "$(json .operation)" failed
    assert_contains "$(json .error)" "$2"
}

# batch_output SBATCH_OPTION...: of the member's job.sh, submitted by a command that gets no login shell.
batch_output() {
    as_member ada "rm -f job.out; sbatch --quiet --wait --output=job.out $* job.sh; cat job.out"
}

@test "an unknown package fails the creation by name, and Retry takes the corrected list" {
    submit_cluster lab '{"image": "'$NEMO'", "packages": "Hello,\r\nhelo lib.+d"}'
    wait_for_operation "$operation" failed
    assert_contains "$(json .error)" 'Debian trixie has no package named helo, lib.+d'
    open_form "$PAGE/actions/retry"
    assert_contains "$body" 'hello, helo, lib.+d</textarea>'
    submit_form "$PAGE/actions/retry" 'packages=hello, jq'
    assert_code 303
    wait_for_status lab Running
    assert_json '[.packages, .partly_applied]' '[["hello","jq"],[]]'
    assert_equal "$(on_login lab 'hello; srun --nodes=2 hello' | xargs)" 'greeting greeting greeting'
    assert_equal "$(on_node lab controller hello)" greeting
    browse "$PAGE/details"
    assert_contains "$(page_text)" 'hello, jq'
    members_api GET /clone
    assert_json .request.packages '["hello","jq"]'
}

@test "a container that cannot be fetched leaves the cluster running, and is retried" {
    wait_for_operation "$(newest_operation cache-image)" failed
    assert_equal "$(cluster_status lab)" Running
    on_login lab 'mkdir -p /tmp/tree/opt/tools && install /dev/stdin /tmp/tree/opt/tools/python' <<'END'
#!/bin/sh
echo "stand-in on $SLURMD_NODENAME in $PWD, image $FROM_IMAGE: $1 $2 $3 $4"
END
    on_login lab 'bash -s /tmp/tiny.tar' <"$checkout/tests/support/make-image.sh"
    start_registry lab
    trust_registry lab
    push_image lab oci:/tmp/layout:tiny nvidia/nemo:26.06
    api POST "/operations/$(newest_operation cache-image)/retry"
    wait_for_operation "$(newest_operation cache-image)"
    members_api GET /containers
    assert_contains "$body" /shared/containers/nemo-26-06
}

@test "a member has the tools, a venv, and the team's modules in every bash" {
    add_member ada
    as_member ada 'type git curl rsync tmux vim nano htop jq cc c++ make && python3 -m venv env && env/bin/pip --version'
    refute as_member ada 'touch /shared/modulefiles/own.lua'
    on_login lab 'mkdir /shared/modulefiles/team && cat >/shared/modulefiles/team/1.lua' <<<'setenv("TEAM", "loaded")'
    assert_equal "$(as_member ada 'module load team && echo $TEAM' 2>&1)" loaded
    assert_equal "$(as_member ada 'env -i HOME=$HOME bash -l' <<<'ml team && echo $TEAM' 2>&1)" loaded
    as_member ada 'cat >job.sh' <<<$'#!/bin/bash -eu\nmodule load team\necho "$TEAM $-"'
    assert_equal "$(batch_output)" 'loaded ehuB'
    assert_equal "$(batch_output --export=NONE)" 'loaded ehuB'
}

@test "the folders of modules follow Mount and Unmount" {
    api POST /volumes '{"name": "tools", "site": "local", "kind": "pfs"}'
    assert_code 201
    apply POST /volumes '{"name": "tools", "mount_path": "/tools"}'
    on_login lab 'mkdir /tools/modulefiles'
    apply DELETE /volumes/tools
    apply POST /volumes '{"name": "tools", "mount_path": "/tools"}'
    assert_contains "$(as_member ada 'srun --export=NONE /bin/bash -lc "echo \$MODULEPATH"')" /tools/modulefiles
    apply DELETE /volumes/tools
    assert_lacks "$(as_member ada 'echo $LMOD_SITE_MODULEPATH')" /tools
}

# assert_example_starts SCRIPT PROCESSES
assert_example_starts() {
    local home
    home=$(as_member ada pwd)
    assert_equal "$(as_member ada "rm -f nemo-*.out; sbatch --quiet --wait $1; sort nemo-*.out")" "$(printf \
        "stand-in on %s in $home, image yes: -m torch.distributed.run --nnodes=2 --nproc-per-node=$2\n" worker-{1,2})"
}

@test "a member runs both versions' examples in the container on two nodes" {
    answer_is '' .example "$EXAMPLE"
    assert_example_starts "$EXAMPLE" 1
    api GET "/api/v1/images/${NEMO/debian/nvidia-debian}"
    json .example | as_member ada 'cat >gpu.sbatch'
    assert_example_starts gpu.sbatch 8
}

@test "further packages neither remove nor change Slurm, and a name that fails does not join the list" {
    assert_not_installed 'hello rival' 'would remove slurmd'
    assert_not_installed 'hello needs-newer-slurm' 'would bring libslurm99, a part of Slurm'
    answer_is '' '[.packages, .partly_applied]' '[["hello"],[]]'
    apply POST /actions/install-packages '{"packages": ["hello", "other"]}'
    answer_is '' '[.packages, .partly_applied]' '[["hello","other"],[]]'
    assert_equal "$(on_login lab 'srun --nodes=2 other' | xargs)" 'other other'
    assert_equal "$(find "$DROVER_HOME/fetched-packages" -type f)$(on_node lab worker-1 ls /var/lib/drover/debs)" ''
}

@test "no package is added while some nodes wait for Update Image" {
    local behind="update nodes set old_image_id = %s where name = 'worker-2'"
    sql "${behind/\%s/(select min(id) from images)}"
    members_api POST /actions/install-packages '{"packages": ["hello", "other", "third"]}'
    sql "${behind/\%s/null}"
    assert_code 409
    assert_contains "$body" 'Finish Update Image first'
}

@test "a new worker gets the packages, and a changed example stays" {
    on_login lab "echo '# ours' >>$EXAMPLE"
    apply POST /nodes/worker-2/replace '{}'
    assert_equal "$(on_node lab worker-2 hello)" greeting
    create_cluster second '{"image": "'$NEMO'", "workers": 1}'
    assert_equal "$(on_login second "tail -n 1 $EXAMPLE")" '# ours'
    # The second cluster has no registry.
    wait_for_operation "$(newest_operation cache-image second)"
    assert_answers_match_openapi
}

@test "a new login node has the packages, the modules and the example's path" {
    apply POST /nodes/login/replace '{}'
    assert_equal "$(as_member ada 'hello; module load team && echo $TEAM' | xargs)" 'greeting loaded'
    answer_is '' '[.example, .partly_applied]' "[\"$EXAMPLE\",[]]"
}

@test "Update Image installs the packages again, and caches the new version's container" {
    create_cluster plain '{"workers": 1, "packages": ["other"]}'
    MEMBERS_CLUSTER=plain apply POST /actions/update-image '{"image": "'$NEMO'"}'
    assert_equal "$(on_login plain 'other; srun other' | xargs)" 'other other'
    MEMBERS_CLUSTER=plain answer_is '' '[.example, .partly_applied]' "[\"$EXAMPLE\",[]]"
    wait_for_operation "$(newest_operation cache-image plain)"
}
