# shellcheck disable=SC2154 # `checkout` is from common.sh
# Runs the pool's scripts on the files of a plain Debian 13 server, with its real apt and dpkg, and without a network.
# Nothing is booted: /sys is a plain folder, and the programs in bare-machine/ stand in for systemd and the kernel.

# For setup_file.
prepare_bare_machines() {
    require_root
    BARE_TREE=$("$checkout/tests/machines/support/prepare" trixie)/tree
    SOURCES=$BATS_FILE_TMPDIR/sources
    "$checkout/tests/support/stand-in-sources" "$SOURCES"
    export BARE_TREE SOURCES
}

# Sets `disk` to the folder of what differs from the plain server. Its one source has only `main`, as a fresh server's.
new_bare_machine() {
    bare=$(mktemp --directory "$BATS_TEST_TMPDIR/bare.XXXXXX")
    disk=$bare/changes
    mkdir -p "$bare"/{root,work} "$disk"/{stand-in,srv/sources,etc/apt/apt.conf.d,etc/ssh,usr/local,sys/module,sys/bus/pci/devices}
    cp -r "$checkout/tests/support/bare-machine" "$disk/usr/local/sbin"
    echo 'deb [trusted=yes] file:/srv/sources/debian trixie main' >"$disk/etc/apt/sources.list"
    echo 6.12.1+deb13-cloud-amd64 >"$disk/stand-in/kernel"
    ssh-keygen -q -t ed25519 -N '' -f "$disk/etc/ssh/ssh_host_ed25519_key"
}

# on_bare SHELL_LINE
on_bare() {
    # shellcheck disable=SC2016 # for the inner shell
    unshare --mount --net --pid --fork bash -ec '
        mount -t overlay -o "lowerdir=$BARE_TREE,upperdir=$1/changes,workdir=$1/work" overlay "$1/root" && cd "$1/root"
        mount -t proc proc proc
        mount --rbind -o ro "$SOURCES" srv/sources
        mount -t tmpfs tmpfs dev && cp -a /dev/{null,urandom,fd,stdin,stdout,stderr} dev/
        exec env -i PATH=/usr/local/sbin:/usr/sbin:/usr/bin LC_ALL=C DROVER_STEP=/step /usr/sbin/chroot . bash -c "$2"' - "$bare" "$1"
}

# fit_pci_device VENDOR CLASS [PRODUCT_DATA]
fit_pci_device() {
    local device=$disk/sys/bus/pci/devices/$1-$2
    mkdir "$device"
    echo "$1" >"$device/vendor"
    echo "$2" >"$device/class"
    printf '\202\0%s\0' "${3:-}" >"$device/vpd"
}

shipped_image() {
    jq --arg name "$1" '.image_families[].versions[] | select(.name == $name)' "$checkout/conf/catalog.json"
}

# stage_image IMAGE_JSON ROLE...: writes what webapp/providers/pool/install.c sends, with the stand-ins for the image's
# sources, and sets `step` to that folder. The worker of a GPU image has two GPUs.
stage_image() {
    local role name
    step=$disk/step
    rm -rf "$step" && mkdir -p "$step/keys"
    cp -r "$checkout"/templates/node/{kit,pool} "$step"
    eval "$(jq -r '@sh "local os=\(.os) release=\(.release) slurm=\(.slurm_version) gpu=\(.gpu) sources=\([.sources[]?.name] | join(" "))"' <<<"$1")"
    jq -r '. as $image | .packages[] | [.] + ($image.alternatives[.] // []) | join(" ")' <<<"$1" >"$step/packages"
    (
        cd "$step" || exit
        echo "$os" >os && echo "$release" >release && echo "$slurm" >slurm-version
        echo 1 >cluster && echo root >console-user && echo 64030 >slurm-uid && echo 0 >gpus
        touch debs sources console.pub volume-folders
        for role in "${@:2}"; do
            touch "is-$role"
        done
        [[ $gpu != true ]] || touch is-gpu-image
        [[ $gpu != true || ! -e is-worker ]] || { echo 2 >gpus && touch may-reboot; }
        for name in $sources; do
            echo "$name file:/srv/sources/$name/ / " >>sources
            cp "$SOURCES/key.asc" "keys/$name.asc"
        done
    )
}

run_pool_script() {
    on_bare "cd /step && bash pool/$1.sh"
}
