# shellcheck shell=bash
# Reads what is new in log files. Each word of a question is PATH:INODE:POSITION. For each file that has grown, the
# answer has a line "PATH INODE START SKIPPED BASE64".
LIMIT=131072

# Under systemd sshd logs to the journal, so its new lines are first copied to the file that the console reads.
copy_logins() {
    [[ -d /run/systemd/system && -d /var/log/drover ]] || return 0
    local since=(--since=-1h)
    [[ ! -s /run/drover-logins.cursor ]] || since=()
    timeout 5 journalctl --quiet --output=short-iso --cursor-file=/run/drover-logins.cursor "${since[@]}" \
        --identifier=sshd --identifier=sshd-session >>/var/log/drover/sshd.log 2>/dev/null
}

# tell_rotated PATH INODE POSITION: what the file had after that position when logrotate emptied it, if that was just now.
# The position then lies past the copy's end, so the next read starts on the new file.
tell_rotated() {
    local copy size skipped
    copy=$(find "$1.1" "$1.1.gz" -maxdepth 0 -type f -cmin -10 -print -quit 2>/dev/null)
    [[ $copy ]] && size=$(timeout 3 zcat -f "$copy" | wc -c) && ((size > $3)) || return 1
    skipped=$((size - $3 > LIMIT ? size - $3 - LIMIT : 0))
    printf '%s %s %s %s ' "$1" "$2" $(($3 + skipped)) "$skipped"
    timeout 3 zcat -f "$copy" | tail -c +$(($3 + skipped + 1)) | head -c $LIMIT | grep --text '' | base64 -w0
    echo
}

answer() {
    local word path inode size start skipped paths=()
    local -A places
    for word; do
        path=${word%%:*}
        [[ $path != */sshd.log ]] || copy_logins
        places[$path]=${word#*:}
        [[ ! -f $path ]] || paths+=("$path")
    done
    ((${#paths[@]})) || return 0
    while read -r path inode size; do
        start=${places[$path]#*:}
        [[ ${places[$path]%:*} == "$inode" ]] || start=0
        if ((start > size)); then
            tell_rotated "$path" "$inode" "$start" && continue
            start=0
        fi
        [[ ${places[$path]} != "$inode:$size" ]] || continue
        skipped=$((size - start > LIMIT ? size - start - LIMIT : 0))
        start=$((start + skipped))
        printf '%s %s %s %s ' "$path" "$inode" "$start" "$skipped"
        dd if="$path" iflag=skip_bytes,count_bytes,nonblock skip="$start" count="$((size - start))" bs=64K status=none | base64 -w0
        echo
    done < <(stat --dereference --format='%n %i %s' "${paths[@]}")
}
