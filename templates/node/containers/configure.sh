#!/bin/bash
# Sets up the container runtimes that the node has. Lines of the form "name: value" are read by the console.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/containers/cache.sh
. kit/containers/cache.sh
# shellcheck source=../kit/containers/plugin.sh
. kit/containers/plugin.sh

PYXIS_FILE=/etc/slurm/plugstack.conf.d/drover-pyxis.conf
SCRATCH=$STATE/containers

has() {
    command -v "$1" >/dev/null
}

has_enroot() {
    has enroot && [[ $(readlink "$(command -v enroot)") != "$STATE"/* ]]
}

# Workers fetch it from the controller, whose step applies it.
configure_slurm() {
    [[ ! -e is-worker || -e is-head ]] && differs oci.conf /etc/slurm/oci.conf || return 0
    [[ ! -e $STATE/enabled/slurmctld ]] || : >"$STATE/outdated/configuration"
    put oci.conf /etc/slurm/oci.conf
}

# Enroot's shell reads the values for each user. Layers are shared within a group, whose members trust each other, and
# stay on the node while the volume is not there.
configure_enroot() {
    local shared=$SCRATCH
    [[ -d /etc/enroot/enroot.conf.d ]] || { echo 'fault: This Enroot is too old to read enroot.conf.d' && return 1; }
    install -d -m 1777 "$SCRATCH" || return
    if [[ -e volume ]] && (cache_enter "$(<volume)" && install -d -m 1777 .enroot); then
        shared=$(<volume)/containers/.enroot
    fi
    cat >enroot.conf <<END
$PLUGIN_HEADING
ENROOT_RUNTIME_PATH $SCRATCH/runtime-\$(id -u)
ENROOT_DATA_PATH $SCRATCH/data-\$(id -u)
ENROOT_CACHE_PATH \$([ -d $shared ] && echo $shared || echo $SCRATCH)/group-\$(id -g)
END
    put enroot.conf /etc/enroot/enroot.conf.d/drover.conf
    put enroot-hook.sh /etc/enroot/hooks.d/60-drover.sh 755
}

# A required plugin that does not load breaks every srun, and slurmd. So Slurm first tries it in a configuration aside.
try_pyxis() {
    local release line="required $1 runtime_path=$STATE/pyxis"
    printf '%s\n' "$PLUGIN_HEADING" "$line" >pyxis.conf
    plugin_loads "$line" && return
    printf '%s\n' ClusterName=trial SlurmctldHost=localhost >trial.conf
    release=$(SLURM_CONF=$PWD/trial.conf sinfo --version) || true
    echo "fault: Pyxis does not load in Slurm ${release##* }, and is left off. Build it against that release"
    return 1
}

configure_pyxis() {
    local plugins=(/usr/lib/*/slurm/spank_pyxis[.]so /usr/{,local/}lib/slurm/spank_pyxis[.]so) enroot=''
    [[ ${#plugins[@]} == 0 && ! -e /usr/bin/enroot ]] || remove_enroot_command
    if has_enroot && configure_enroot; then
        enroot=$(enroot version) && echo "enroot: $enroot"
    fi
    if ((${#plugins[@]} == 0)); then
        [[ ! $enroot ]] || echo 'fault: Enroot is installed, but Pyxis is not'
        return 1
    fi
    has_enroot || echo 'fault: Pyxis is installed, but Enroot is not'
    [[ $enroot ]] && try_pyxis "${plugins[0]}" && echo 'pyxis: yes'
}

# Where jobs may ask for containers it stays on after a failure, so that the prolog keeps them off the worker.
configure_plugin() {
    if [[ ! -e is-too-old ]] && { [[ -e is-offered || -e $PLUGIN/line || -d plugin ]] || { has crun && plugin_can_be_built; }; }; then
        plugin_switch_on && echo 'plugin: yes' && return
        [[ -e is-offered ]] || plugin_switch_off
    fi
    [[ ! -e is-offered ]] || die "The cluster's jobs may use --container-image, and this node has no plugin for it that \
loads. Its image version needs gcc, libc6-dev, and the header of its Slurm (libslurm-dev or slurm-smd-dev)"
}

configure_slurm
if has crun && has python3 && [[ $(crun --version) =~ [0-9][0-9.]* ]]; then
    echo "crun: ${BASH_REMATCH[0]}"
fi
! has skopeo || ! has umoci || echo 'importer: yes'
! has nvidia-container-cli || echo 'toolkit: yes'
if configure_pyxis; then
    plugin_switch_off
    # Pyxis cannot be told to wait, so it stays off the login node until then.
    if [[ -e withholds && ! -e is-worker ]]; then
        rm -f "$PYXIS_FILE"
    else
        install -d -m 755 "$STATE/pyxis"
        put pyxis.conf "$PYXIS_FILE"
    fi
elif [[ -e runs-srun ]]; then
    [[ ! -e $PYXIS_FILE ]] || rm "$PYXIS_FILE"
    configure_plugin
fi
