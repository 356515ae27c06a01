# shellcheck shell=bash
# Where skopeo finds the project's registries. It reads the credentials with XDG_RUNTIME_DIR set to REGISTRIES.

# shellcheck disable=SC2034 # for steps/registries.sh
REGISTRIES=$STATE/registries
# Its name sorts first, so that the machine's own files for the same address win.
REGISTRIES_CONF=/etc/containers/registries.conf.d/00-drover.conf
REGISTRY_CERTIFICATES=/etc/containers/certs.d

# remove_registry_certificates FOLDER: Drover's own, but for the hosts that have a file in the folder, which may be ''.
remove_registry_certificates() {
    local file folder
    for file in "$REGISTRY_CERTIFICATES"/*/drover.crt; do
        folder=${file%/*}
        [[ ! $1 || ! -e $1/${folder##*/} ]] || continue
        rm "$file"
        [[ -L $folder ]] || rmdir --ignore-fail-on-non-empty "$folder"
    done
}

# The credentials go with the state folder.
remove_registry_transport() {
    rm -f "$REGISTRIES_CONF"
    remove_registry_certificates ''
}
