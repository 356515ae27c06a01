# shellcheck disable=SC2016,SC2154 # the scripts expand their own variables; `output` is bats's
# The node's scripts for MIG, against stand-in output in the form of NVIDIA's guide. GPU 0 is whole, GPU 1 is sliced,
# and their minors are the other way round.
load ../../support/all

NODE=$BATS_TEST_DIRNAME/../../../templates/node
LAYOUT='whole:1:0 3g.40gb:0:1 1c.2g.20gb:0:2 1c.2g.20gb:0:2'

setup() {
    local driver=run/local/gpu/driver
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p bin lib/drover/slurmd $driver/nvidia-caps $driver/nvidia/gpus/0000:{1b,9d}:00.0
    printf 'Device Minor: \t 1\n' >$driver/nvidia/gpus/0000:1b:00.0/information
    printf 'Device Minor: \t 0\n' >$driver/nvidia/gpus/0000:9d:00.0/information
    printf 'gpu0/%s\n' 'gi1/access 12' 'gi1/ci0/access 13' 'gi2/access 21' 'gi2/ci0/access 22' 'gi5/access 48' \
        'gi5/ci0/access 49' 'gi5/ci1/access 50' >$driver/nvidia-caps/mig-minors
    printf '%s\n' '#!/bin/bash' 'case $1 in -L) cat listed ;; --query*) cat modes ;; *) cat table ;; esac' >bin/nvidia-smi
    printf '%s\n' '#!/bin/bash' 'echo "$*" >>made' >bin/nvidia-modprobe
    chmod +x bin/*
    printf '%s\n' '0, 00000000:1B:00.0, Disabled, GPU-a' '1, 00000000:9D:00.0, Enabled, GPU-b' >modes
    cat >listed <<END
GPU 0: NVIDIA H100 (UUID: GPU-a)
GPU 1: NVIDIA H100 (UUID: GPU-b)
  MIG 3g.40gb     Device  0: (UUID: MIG-c)
  MIG 1c.2g.20gb  Device  1: (UUID: MIG-d)
  MIG 1c.2g.20gb  Device  2: (UUID: MIG-e)
END
    cat >table <<END
|   1  NVIDIA H100                    On  |   00000000:9D:00.0 Off |                   On |
| MIG devices:                                                                            |
|  1    2   0   0  |           29421MiB / 40192MiB    | 60      0 |  3   0    3    0    3 |
|                  |                 0MiB / 65535MiB  |           |                       |
|  1    5   0   1  |              13MiB / 19968MiB    | 16      0 |  2   0    2    0    2 |
+------------------+                                  +-----------+-----------------------+
|  1    5   1   2  |                                  | 16      0 |  2   0    2    0    2 |
| Processes:                                                                              |
|  1    1   0   0  | a program with a line break in its name
END
    echo "$LAYOUT" >lib/drover/slurmd/slices
    echo 'CPUs=8 Gres=gpu:h100:1,gpu:3g.40gb:1,gpu:1c.2g.20gb:2' >lib/drover/slurmd/definition
}

on_stand_in() {
    unshare --map-root-user --mount sh -c 'mount --bind run /run && mount --bind lib /var/lib &&
        mount --bind bin /usr/local/sbin && exec "$@"' - "$@"
}

slices() {
    on_stand_in bash "$NODE/kit/slices.sh" "$@"
}

@test "each slice gets its own files and UUID, and one that shares an instance shares that file" {
    assert_equal "$(slices layout)" "$LAYOUT"
    slices link
    assert_equal "$(cd run/drover/gpus && readlink 0 1 instance1 2 3 instance2 | xargs basename -a | xargs)" \
        'nvidia1 nvidia-cap22 nvidia-cap21 nvidia-cap49 nvidia-cap50 nvidia-cap48'
    assert_equal "$(cut -d '|' -f 1,5,6 lib/drover/slurmd/spool/conf-cache/fake_gpus.conf | sed -n '1p; 4p' | xargs)" \
        'h100|/run/drover/gpus/0|GPU-a 1c.2g.20gb|/run/drover/gpus/3,/run/drover/gpus/instance2,/dev/nvidia0|MIG-e'
    assert_contains "$(<made)" gpu0/mig/gi5/ci1/access
    assert_equal "$(slices report | sed -n '1,2p; 4,$p' | paste -sd ';')" \
        'whole 0 0;slice 1 1 2 0 3g.40gb MIG-c 29421 40192;slice 1 3 5 1 1c.2g.20gb MIG-e - -;end'
}

@test "slices that are made again are noticed, and linked anew" {
    slices link
    sed -i 's/|  1    2   0   0  |/|  1    1   0   0  |/' table
    assert_contains "$(slices report)" changed
    slices link
    assert_equal "$(readlink run/drover/gpus/1)" /dev/nvidia-caps/nvidia-cap13
    [[ $(slices report) != *changed* ]]
}

@test "without its slices slurmd waits after a boot, but may restart beside running jobs" {
    slices link
    sed -i '/MIG/d' listed
    slices link
    assert_contains "$(slices report)" 'none 1'
    rm -r run/drover
    run slices link
    assert_equal "$status $output" "1 Waiting for the MIG slices that Slurm was given: $LAYOUT"
    run slices layout
    assert_contains "$status $output" '1 MIG mode is on for GPU 1 without a slice'
}

@test "MIG on a GPU that the cluster does not use changes nothing" {
    echo 1 >lib/drover/slurmd/minors
    slices layout >found
    assert_equal "$(<found)" ''
}

@test "an Enroot container that asks for all GPUs is given its step's slices by name" {
    slices link
    mkdir lib/drover/kit
    cp -r "$NODE"/kit/container{.py,s} lib/drover/kit
    echo NVIDIA_VISIBLE_DEVICES=all >environ
    ENROOT_ENVIRON=environ ENROOT_MOUNTS=mounts SLURM_STEP_GPUS=1,3 on_stand_in bash "$NODE/containers/enroot-hook.sh"
    assert_equal "$(tail -n 1 environ)" NVIDIA_VISIBLE_DEVICES=MIG-c,MIG-e
}
