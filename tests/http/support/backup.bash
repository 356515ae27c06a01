# Backups, and the checks that follow a restore.

# repacked FILE JQ_FILTER: prints the backup with another manifest, and checksums to match.
repacked() {
    local folder
    folder=$(mktemp --directory "$CONSOLE/members.XXXXXX")
    tar -xf "$1" -C "$folder"
    tar -xOf "$1" manifest.json | jq "$2" >"$folder/manifest.json"
    (cd "$folder" && sha256sum -- *.* >SHA256SUMS && tar -c -- *)
}

# finish_check CLUSTER STATE: needs changes.bash.
finish_check() {
    finish "$(sql "select max(id) from operations where kind = 'recover' and cluster_id = $(cluster_id "$1")")" "$2"
}
