# shellcheck disable=SC2154 # the variables are from request.bash
# The create form, as a browser without JavaScript posts it.

CREATE_FORM=/projects/default/create-cluster

# submit_create_form NAME [CURL_OPTION...]: one local-cpu worker. A field in the options wins over the usual one.
submit_create_form() {
    local field fields=()
    open_form "$CREATE_FORM"
    for field in "${form_tokens[@]}" "name=$1" plan=local-cpu workers=1 ssh_keys=laptop volumes=shared \
        mount_path.shared=/shared security_groups=ssh; do
        fields+=(--form-string "$field")
    done
    browse "$CREATE_FORM" "${@:2}" "${fields[@]}"
}

# The message under a field of the last page.
field_fault() {
    tr '\n' ' ' <<<"$body" | grep -oP "id=\"\\Q$1\\E-error\">\\K[^<]*" || true
}

# script_json SCRIPT: for submit_cluster.
script_json() {
    jq --null-input --arg lifecycle_script "$1" '{$lifecycle_script, plan: "local-cpu", workers: 1}'
}
