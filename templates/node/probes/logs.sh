# shellcheck shell=bash
# Reads what is new in log files. Each word of a question is PATH:INODE:POSITION. For each file that has grown, the
# answer has a line "PATH INODE START SKIPPED BASE64".

# Under systemd sshd logs to the journal, so its new lines are first copied to the file that the console reads.
copy_logins() {
    [[ -d /run/systemd/system && -d /var/log/drover ]] || return 0
    local since=(--since=-1h)
    [[ ! -s /run/drover-logins.cursor ]] || since=()
    timeout 5 journalctl --quiet --output=short-iso --cursor-file=/run/drover-logins.cursor "${since[@]}" \
        --identifier=sshd --identifier=sshd-session >>/var/log/drover/sshd.log 2>/dev/null
}

answer() {
    local limit=131072 word path inode size start skipped paths=()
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
        [[ ${places[$path]%:*} == "$inode" ]] && ((start <= size)) || start=0
        [[ ${places[$path]} != "$inode:$size" ]] || continue
        skipped=$((size - start > limit ? size - start - limit : 0))
        start=$((start + skipped))
        printf '%s %s %s %s ' "$path" "$inode" "$start" "$skipped"
        dd if="$path" iflag=skip_bytes,count_bytes,nonblock skip="$start" count="$((size - start))" bs=64K status=none | base64 -w0
        echo
    done < <(stat --dereference --format='%n %i %s' "${paths[@]}")
}
