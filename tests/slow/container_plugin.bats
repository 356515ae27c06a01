#!/usr/bin/env bats
# The plugin for --container-image through a cluster's changes. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../support/all
load ../support/members

export MEMBERS_CLUSTER=box
TINY=--container-image=/shared/tiny.tar

setup_file() {
    start_console
    drover image build v2-slurm24.11-debian13
    drover image build "$NEWEST_IMAGE"
    create_cluster box '{"image": "v2-slurm24.11-debian13"}'
    on_login box 'bash -s /shared/tiny.tar' <"$checkout/tests/support/make-image.sh"
    add_member researcher1
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

# assert_serves WORKERS
assert_serves() {
    assert_equal "$(as_member researcher1 "srun --quiet --nodes=$1 $TINY cat /etc/release" | grep -cx tiny)" "$1"
}

update_image() {
    members_api POST /actions/update-image "{\"image\": \"$1\"}"
    assert_code 202
    wait_until 900 operation_has_ended "$(json .operation)"
    assert_json '[.state, .error]' '["succeeded",null]'
}

@test "an image without a compiler refuses the option, and Update Image brings it" {
    refute as_member researcher1 "srun $TINY true"
    members_api GET /container-runtimes
    assert_contains "$(json '.warnings[0]')" 'srun --container-image is not available until'
    update_image "$NEWER_IMAGE"
    assert_serves 2
    answer_is /container-runtimes '[.container_image, .warnings]' '[true,[]]'
}

@test "a worker that is added or rebooted serves it" {
    apply POST /actions/scale '{"workers": 3}'
    apply POST /nodes/worker-1/reboot '{}'
    assert_serves 3
}

@test "a step that is cancelled saves nothing and leaves nothing" {
    as_member researcher1 "sbatch --quiet --job-name=doomed --nodelist=worker-1 --wrap \
        'srun $TINY --container-save=half.sqsh sh -c \"echo >~/started; exec sleep 600\"'"
    wait_until 60 as_member researcher1 'test -e started'
    as_member researcher1 'scancel --name=doomed'
    wait_until 90 as_member researcher1 '[ -z "$(squeue --noheader)" ]'
    refute as_member researcher1 'ls -A | grep sqsh'
    assert_serves 3
    wait_until 30 on_node box worker-1 sh -c '[ -z "$(ls -A /var/lib/drover/layers/20000/steps)" ]'
}

@test "a worker that cannot mend it is drained, and the job runs in its container on another" {
    on_node box worker-1 sh -c 'cd /var/lib/drover/plugin && rm containers.so && mv /usr/bin/gcc /usr/bin/gcc.aside'
    members_api POST /actions/reconfigure '{}'
    wait_for_operation "$(json .operation)" failed
    assert_contains "$(json .error)" 'no plugin for it that loads'
    as_member researcher1 "sbatch --quiet --output=moved $TINY --wrap 'echo \$SLURMD_NODENAME \$(cat /etc/release)'"
    wait_until 240 as_member researcher1 'grep -q worker- moved'
    [[ $(as_member researcher1 'grep worker- moved') == worker-[23]\ tiny ]]
    assert_contains "$(on_login box 'sinfo --list-reasons --format=%N:%E')" 'worker-1:The plugin for containers cannot be built'
    on_node box worker-1 mv /usr/bin/gcc.aside /usr/bin/gcc
    apply POST /actions/reconfigure '{}'
    on_login box 'scontrol update NodeName=worker-1 State=RESUME || true'
    assert_serves 3
}

@test "Update Image to a later Slurm builds it anew, and a job that waited meanwhile gets its container" {
    local job
    job=$(as_member researcher1 "sbatch --parsable --hold --output=waited $TINY --wrap 'cat /etc/release'")
    update_image "$NEWEST_IMAGE"
    assert_contains "$(on_node box worker-1 slurmd -V)" "$(release_of "$NEWEST_IMAGE")"
    assert_serves 3
    as_member researcher1 "scontrol release $job"
    wait_until 120 as_member researcher1 'test -s waited'
    assert_equal "$(as_member researcher1 'cat waited')" tiny
}
