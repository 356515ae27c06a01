# Drover writes this file; changes to it are lost.
# shellcheck shell=bash
# Every bash reads it, through BASH_ENV also a batch script's. So it starts no program and touches no volume: Lmod is
# loaded at the first `module`, unless a login shell has done that.
if [ -r /etc/profile.d/lmod.sh ]; then
    export LMOD_SITE_MODULEPATH="${LMOD_SITE_MODULEPATH:-%FOLDERS%}" BASH_ENV="${BASH_ENV:-/etc/profile.d/drover-modules.sh}"
    if [ -n "${BASH_VERSION:-}" ] && ! declare -F module >/dev/null; then
        drover_load_lmod() {
            local -
            set +euxv
            unset -f module ml drover_load_lmod
            # shellcheck source=/dev/null
            . /etc/profile.d/lmod.sh
        }
        module() { drover_load_lmod; module "$@"; }
        ml() { drover_load_lmod; ml "$@"; }
    fi
fi
