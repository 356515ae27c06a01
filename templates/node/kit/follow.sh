# shellcheck shell=bash
# For commands that run long. Their output goes to a file, so that they run to their end even if the console goes away,
# and a daemon that they leave behind holds no connection open. The console gets it from there. Needs common.sh.

# show_news LOG: what has been added since `shown` bytes, but only the end of a flood.
show_news() {
    local size
    size=$(stat --dereference --format %s "$1" 2>/dev/null) || return 0
    ((size - shown <= 30000)) || shown=$((size - 30000))
    ((size <= shown)) || dd if="$1" iflag=skip_bytes,count_bytes skip="$shown" count=$((size - shown)) status=none |
        tr -d '\0' || true
    shown=$size
}

# follow LOG COMMAND...: runs the command with its output in the file, shows that every second, and gives its status.
follow() {
    local pid shown=0 looked=$SECONDS
    : >"$1"
    # Whoever takes over after a crash of the console finds it here.
    ln -sfr "$1" "$DROVER_STEP/followed"
    "${@:2}" </dev/null >>"$1" 2>&1 &
    pid=$!
    while kill -0 "$pid" 2>/dev/null; do
        nap 0.05
        ((SECONDS == looked)) || show_news "$1"
        looked=$SECONDS
    done
    show_news "$1"
    [[ ! $(tail -c 1 "$1" | tr -d '\0') ]] || (echo) || true
    wait "$pid"
}
