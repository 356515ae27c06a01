#!/usr/bin/env bats
# Pyxis's options on a new cluster of the default image, for an invited researcher. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../../support/all
load ../../support/manual
load ../../support/members
load ../../support/registry
load ../../support/worker_ssh

export MEMBERS_CLUSTER=demo SSH_MEMBER=researcher1
TINY=--container-image=nvcr.io/nvidia/pytorch:25.09-py3

setup_file() {
    start_console
    create_cluster demo
    on_login demo 'bash -s /shared/tiny.tar' <"$checkout/tests/support/make-image.sh"
    on_login demo "umoci config --image /tmp/layout:tiny --config.env PYTORCH_VERSION=none --config.workingdir /opt \
        --config.entrypoint sh --config.entrypoint -c --config.entrypoint 'export ENTERED=yes; exec \"\$@\"' --config.entrypoint -"
    start_registry demo
    mirror_registry demo nvcr.io
    push_image demo oci:/tmp/layout:tiny nvidia/pytorch:25.09-py3
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

# assert_prints OUTPUT COMMANDS: the lines are sorted and joined.
assert_prints() {
    assert_equal "$(at_login "$2" | sort | paste -sd,)" "$1"
}

# assert_fails MESSAGE SRUN_ARGUMENTS: and the command has run nowhere.
assert_fails() {
    run at_login "srun $2 sh -c 'echo it ran'"
    ((status))
    assert_contains "$output" "$1"
    assert_lacks "$output" 'it ran'
}

@test "the page for researchers leads from an invitation to a container on two nodes, fetched once" {
    join_as_researcher researcher1
    run type_researchers_commands researcher1 '# On the login node'
    assert_contains "$output" 'Rank 0 on worker-1 has PyTorch none and GPU 0'
    assert_contains "$output" 'Rank 1 on worker-2 has PyTorch none and GPU 0'
    assert_prints tiny,tiny,tiny,tiny "srun --nodes=2 --ntasks=4 $TINY cat /etc/release"
    assert_equal "$(blob_downloads demo nvidia/pytorch)" 2
}

@test "mounts, the home, the folder, variables and the entrypoint are as the options say" {
    assert_prints '/opt researcher1 yes,home' "touch home; FROM_IMAGE=job srun $TINY \
        sh -c 'echo \$PWD \$(id -un) \$FROM_IMAGE \$ENTERED; ls ~; [ ! -e /shared/tiny.tar ] || echo volume'"
    assert_prints '/a b,home,job yes' "FROM_IMAGE=job srun $TINY --no-container-mount-home --container-mounts=\"\$HOME:/a b:ro\" \
        --container-workdir='/a b' --container-env=FROM_IMAGE --container-entrypoint \
        sh -c 'pwd; ls; ls ~; echo \$FROM_IMAGE \$ENTERED; echo >written && echo wrote' 2>/dev/null"
    assert_fails 'Read-only file system' "$TINY --container-readonly sh -c 'echo >/new && exec \"\$@\"' -"
}

@test "the path of a volume that is not mounted takes no file, which would be lost" {
    assert_fails 'Permission denied' "$TINY sh -c 'echo >/shared/checkpoint && exec \"\$@\"' -"
    assert_fails 'Read-only file system' "$TINY --container-remap-root --container-mounts=\"\$HOME\" \
        sh -c 'echo >/shared/home/researcher1/kept && echo >/shared/checkpoint && exec \"\$@\"' -"
    at_login 'rm kept'
    assert_fails 'Permission denied' "$TINY --container-mounts=\"\$HOME:/shared/team/data\" \
        sh -c 'ls /shared/team/data/home && echo >/shared/team/checkpoint && exec \"\$@\"' -"
    assert_prints home "srun $TINY --no-container-mount-home --container-mounts=\"\$HOME:\$HOME/code\" sh -c 'echo >~/.cache && ls ~/code'"
}

@test "a name keeps a container's changes, which are saved as a .sqsh file, and the image stays as it was" {
    assert_prints 'changed by 0,changed by 0 yes yes,tiny' "set -e
        srun -w worker-1 $TINY --container-name=work --container-remap-root sh -c 'echo changed by \$(id -u) >/etc/release'
        srun -w worker-1 --container-name=work --container-save=work.sqsh cat /etc/release
        srun -w worker-2 --container-image=./work.sqsh --container-entrypoint sh -c 'echo \$(cat /etc/release) \$FROM_IMAGE \$ENTERED'
        srun -w worker-1 $TINY cat /etc/release"
}

@test "a job keeps its named container while another gives that name another image" {
    assert_prints 'changed by 0,tiny' "salloc --quiet -w worker-1 sh -ec 'srun $TINY --container-name=both sleep 0
        env -i srun -w worker-1 --container-image=./work.sqsh --container-name=both cat /etc/release
        srun --container-name=both cat /etc/release'"
}

@test "enroot import writes a file that runs, also when a variable names it and nothing is exported" {
    assert_prints tiny,tiny 'set -e
        enroot import --output imported.sqsh docker://nvcr.io#nvidia/pytorch:25.09-py3 >&2
        export PYXIS_CONTAINER_IMAGE=./imported.sqsh
        srun --export=NONE /bin/cat /etc/release
        sbatch --quiet --export=NONE --output=variable.out --wrap "cat /etc/release"
        until [ -s variable.out ]; do sleep 0.1; done; cat variable.out'
}

@test "sbatch, #SBATCH lines and salloc take the options, and pass them on to their steps" {
    printf '%s\n' '#!/bin/sh' '#SBATCH --nodes=2 --container-image=/shared/tiny.tar' 'echo script $(cat /etc/release)' \
        'srun cat /etc/release' | at_login 'cat >job.sh'
    assert_prints 'script tiny,tiny,tiny' 'sbatch --quiet --output=job.out job.sh
        until [ "$(cat job.out 2>/dev/null | wc -l)" -ge 3 ]; do sleep 0.1; done; cat job.out'
    assert_prints tiny "salloc --quiet $TINY srun cat /etc/release"
}

@test "a mistake fails the job, with its cause" {
    assert_fails 'The registry has no such image, or no such tag' --container-image=nvcr.io#nvidia/pytorch:absent
    assert_fails 'No such file or directory' --container-image=./absent.sqsh
    assert_fails 'The source path does not exist: /absent' "$TINY --container-mounts=/absent:/data"
    assert_fails 'Its container never started' '--container-image=./absent.sqsh --container-save=never.sqsh'
    assert_fails 'cannot have different containers' "$TINY true : --container-image=/shared/tiny.tar"
    run at_login "sbatch $TINY --container-mounts=/shared:/data:readonly --wrap true"
    assert_equal "$status $output" '1 --container-mounts: "readonly" is no flag of a mount. Use ro, for example, and join flags with +'
}

@test "a worker's plugin that is gone or damaged is mended before its next job" {
    on_node demo worker-1 rm /etc/slurm/plugstack.conf.d/drover-containers.conf
    on_node demo worker-2 sh -c 'cd /var/lib/drover/plugin && echo damaged >new && mv new containers.so'
    assert_prints tiny,tiny "srun --nodes=2 $TINY cat /etc/release"
}
