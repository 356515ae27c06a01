# The folders that members write in, on the cluster "lab".

# folders_at MOUNT_PATH: "PATH:WRITERS" for each, with ":by-hand" and ":fault" where they apply.
folders_at() {
    api GET /clusters/lab/volumes
    json --arg path "$1" '[.items[] | select(.mount_path == $path) | .folders[] |
        "\(.path):\(.writers)\(if .set_by_hand then ":by-hand" else "" end)\(if .fault then ":fault" else "" end)"] | join(" ")'
}

# wait_for_folders [STATE]
wait_for_folders() {
    wait_for_operation "$(sql "select max(id) from operations where kind = 'folders'")" "${1:-}"
}

# choose_writers VOLUME JSON [STATE]
choose_writers() {
    api PUT "/volumes/$1/access" "$2"
    assert_code 200
    wait_for_folders "${3:-}"
}
