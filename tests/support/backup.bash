# shellcheck disable=SC2154 # checkout is set by all.bash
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
    finish "$(newest_check "$1")" "$2"
}

# wait_for_check CLUSTER: however it ends.
wait_for_check() {
    wait_until 300 operation_has_ended "$(newest_check "$1")"
}

newest_check() {
    sql "select max(id) from operations where kind = 'recover' and cluster_id = $(cluster_id "$1")"
}

# restore_backup NAME: CONSOLE/NAME.tar, over the console's data.
restore_backup() {
    stop_console
    "$checkout/conf/dev/with-database" restore "$CONSOLE/$1.tar" --overwrite
    resume_console
}
