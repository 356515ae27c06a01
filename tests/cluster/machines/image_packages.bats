#!/usr/bin/env bats
# Each shipped Debian image, as the pool's script asks apt for it on a bare server. apt only simulates, against Debian's
# real indexes. NVIDIA's and SchedMD's sources are stand-ins, so their packages' names are not put to the proof here.
# shellcheck disable=SC2154 # variables of the support files
load ../../support/all
load ../../support/bare_machine

setup_file() {
    local release
    prepare_bare_machines
    for release in $(debian_images | jq -r .release | sort -u); do
        cp -r "$("$checkout/tests/support/debian-index" "$release")" "$SOURCES/$release"
    done
}

debian_images() {
    jq -c '.image_families[].versions[] | select(.os == "debian")' "$checkout/conf/catalog.json"
}

# It starts with no packages at all, since the tree's are of one release, and may be newer than the indexes.
new_simulating_machine() {
    new_bare_machine
    echo "deb [trusted=yes] file:/srv/sources/$1 $1 main" >"$disk/etc/apt/sources.list"
    printf '%s\n' 'APT::Get::Simulate "true";' 'APT::Architecture "amd64";' >"$disk/etc/apt/apt.conf.d/simulate"
    echo 6.12.1+deb13-amd64 >"$disk/stand-in/kernel"
    install -D /dev/null "$disk/var/lib/dpkg/status"
}

# resolve IMAGE_JSON: for a node with every role. Sets `plan` to lines of "PACKAGE VERSION".
resolve() {
    stage_image "$1" controller login worker
    # Nothing is really installed, so no GPU would come up. The real `follow` would show only the end of so long a plan.
    # shellcheck disable=SC2016 # for the machine's shell
    run on_bare 'cd /step && mkdir -p /var/log/drover && rm -f /var/lib/drover/installed-packages &&
        for part in kit/{common,follow} pool/{packages,sources,driver}; do . $part.sh; done
        follow() { "${@:2}" </dev/null 2>&1 | tee "$1"; } && packages_install'
    assert_equal "$status" 0
    plan=$'\n'$(sed -nE 's/^Inst ([^ ]+) (\[.*\] )?\(([^ ]+) .*/\1 \3/p' <<<"$output")
}

assert_planned() {
    local name
    for name; do
        assert_contains "$plan" $'\n'"$name "
    done
}

@test "every image without GPUs resolves, to the Slurm release that it names" {
    local release image
    for release in $(debian_images | jq -r .release | sort -u); do
        new_simulating_machine "$release"
        while read -r image; do
            resolve "$image"
            assert_planned munge mariadb-server-core
            assert_lacks "$plan" $'\nmariadb-server '
            # Debian's testing moves on by itself.
            [[ $release == forky ]] || assert_contains "$plan" "slurmd $(jq -r .slurm_version <<<"$image")."
        done < <(debian_images | jq -c --arg release "$release" 'select(.release == $release and (.gpu | not))')
    done
}

@test "every GPU image resolves to one driver with its kernel, nvidia-smi, persistence and NCCL" {
    local image
    new_simulating_machine trixie
    while read -r image; do
        resolve "$image"
        assert_planned linux-headers-amd64 linux-image-amd64 libcuda1 nvidia-persistenced libnccl2 libnccl-dev rdma-core
        assert_equal "$(grep -c '^nvidia-.*kernel.*-dkms ' <<<"$plan")" 1
        assert_lacks "$plan" xserver-xorg
        if [[ $(jq .sources <<<"$image") == null ]]; then
            # Debian's open modules resolve too, but do not compile for its own kernel.
            assert_planned nvidia-kernel-dkms firmware-nvidia-gsp nvidia-smi nvidia-modprobe nvidia-cuda-toolkit dkms make
        else
            assert_planned nvidia-kernel-open-dkms nvidia-driver-cuda datacenter-gpu-manager-4-cuda13 nvidia-container-toolkit
        fi
        [[ $(jq -r .slurm_version <<<"$image") != 26.05 ]] || assert_planned slurm-smd-slurmd slurm-smd-dev
    done < <(debian_images | jq -c 'select(.gpu)')
}
