#!/bin/bash
# Sets up the container runtimes that the node has. Lines of the form "name: value" are read by the console.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=cache.sh
. cache.sh

HEADING='# Drover writes this file; changes to it are lost.'
PYXIS_FILE=/etc/slurm/plugstack.conf.d/drover-pyxis.conf
SCRATCH=$STATE/containers

has() {
    command -v "$1" >/dev/null
}

# Workers fetch it from the controller, whose step applies it.
configure_slurm() {
    [[ ! -e only-works ]] && differs oci.conf /etc/slurm/oci.conf || return 0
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
$HEADING
ENROOT_RUNTIME_PATH $SCRATCH/runtime-\$(id -u)
ENROOT_DATA_PATH $SCRATCH/data-\$(id -u)
ENROOT_CACHE_PATH \$([ -d $shared ] && echo $shared || echo $SCRATCH)/group-\$(id -g)
END
    put enroot.conf /etc/enroot/enroot.conf.d/drover.conf
    put enroot-hook.sh /etc/enroot/hooks.d/60-drover.sh 755
}

# A required plugin that does not load breaks every srun, and slurmd. So Slurm first tries it in a configuration aside.
try_pyxis() {
    local help release
    printf '%s\n' "$HEADING" "required $1 runtime_path=$STATE/pyxis" >pyxis.conf
    printf '%s\n' ClusterName=trial SlurmctldHost=localhost "PlugStackConfig=$PWD/pyxis.conf" >trial.conf
    help=$(SLURM_CONF=$PWD/trial.conf timeout 20 srun --help 2>&1) && [[ $help == *--container-image* ]] && return
    head -n 5 <<<"$help"
    release=$(SLURM_CONF=$PWD/trial.conf sinfo --version) || true
    echo "fault: Pyxis does not load in Slurm ${release##* }, and is left off. Build it against that release"
    return 1
}

configure_pyxis() {
    local plugins=(/usr/lib/*/slurm/spank_pyxis[.]so /usr/{,local/}lib/slurm/spank_pyxis[.]so) enroot=''
    if has enroot && configure_enroot; then
        enroot=$(enroot version) && echo "enroot: $enroot"
    fi
    if ((${#plugins[@]} == 0)); then
        [[ ! $enroot ]] || echo 'fault: Enroot is installed, but Pyxis is not'
        return 1
    fi
    has enroot || echo 'fault: Pyxis is installed, but Enroot is not'
    [[ $enroot ]] && try_pyxis "${plugins[0]}" && echo 'pyxis: yes'
}

configure_slurm
if has crun && has python3 && [[ $(crun --version) =~ [0-9][0-9.]* ]]; then
    echo "crun: ${BASH_REMATCH[0]}"
fi
! has skopeo || ! has umoci || echo 'importer: yes'
! has nvidia-container-cli || echo 'toolkit: yes'
if ! configure_pyxis || [[ -e withholds-pyxis ]]; then
    [[ ! -e $PYXIS_FILE ]] || rm "$PYXIS_FILE"
elif [[ ! -e awaits-workers ]]; then
    install -d -m 755 "$STATE/pyxis"
    put pyxis.conf "$PYXIS_FILE"
fi
