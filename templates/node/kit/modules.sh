# shellcheck shell=bash
# Lmod for every bash that a person starts, with the modulefiles on the cluster's volumes. Needs common.sh.
# shellcheck source=squash.sh
. "${BASH_SOURCE[0]%/*}/squash.sh"

MODULES_PROFILE=/etc/profile.d/drover-modules.sh
# Debian's bash reads it also for `ssh HOST COMMAND`, which gets no profile.
BASHRC=/etc/bash.bashrc

# Lmod runs code from its folders for whoever lists them. So one counts only if root made it, and may have opened it.
print_module_folders() {
    local volume
    while read -r volume; do
        [[ -L $volume/modulefiles || ! -d $volume/modulefiles ]] || ! is_roots "$volume/modulefiles" || echo "$volume/modulefiles"
    done <module-volumes
}

# For the login node: made at once, since on a volume that members write to, any of them could take the name.
make_module_folder() {
    [[ ! -s usual-volume || $(print_module_folders) ]] || (enter_roots_folder "$(<usual-volume)" modulefiles) || true
}

# set_up_modules COMMAND: the command runs first. A volume that does not answer holds nothing up, and changes nothing.
set_up_modules() {
    local folders profile
    [[ -e module-volumes ]] || return 0
    # shellcheck disable=SC2016 # for the inner shell
    folders=$(timeout --kill-after=2 15 bash -c '. kit/modules.sh; $0 >&2; print_module_folders' "$1") ||
        [[ ! -e $MODULES_PROFILE ]] || return 0
    profile=$(<kit/modules-profile.sh)
    echo "${profile/\%FOLDERS%/"${folders//$'\n'/:}"}" >modules-profile
    put modules-profile "$MODULES_PROFILE"
    echo "[ ! -r $MODULES_PROFILE ] || . $MODULES_PROFILE" >modules-bashrc
    put_block modules-bashrc "$BASHRC"
}

remove_modules() {
    rm -f "$MODULES_PROFILE"
    [[ ! -e $BASHRC ]] || remove_block "$BASHRC"
}
