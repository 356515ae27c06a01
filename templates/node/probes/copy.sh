# shellcheck shell=bash
# Makes the copy of the controller's state that the console keeps.
#
#   look all|changes   brings the copy up to date, and answers with its manifest, or "same"
#   last               the same after restore/halt.sh has stopped Slurm
#   send DIGEST...     these chunks, a line each
#
# The copy is made of pieces, each a gzip stream that is made again only when its sources have changed. A piece is cut
# into chunks that are named by their SHA-256, so the console fetches only those that it lacks. The manifest is
# described in webapp/model/clusters/copy_manifest.h, and restore/unpack.sh reads the pieces.

STATE=/var/lib/drover
SAVED=$STATE/slurmctld
CHUNKS=$STATE/copy/chunks
# What is known of the chunks ends with the boot, since a power cut may have left any of them empty.
NOTES=/run/drover/copy
PIECE_LIMIT=1073741824
# Above the highest MaxJobId.
NO_SUCH_JOB=67108863
DATABASE=(--no-defaults --skip-ssl --user=slurm --socket=/run/drover-mariadb/socket)

refuse() {
    echo "$*"
    return 1
}

as_slurm() {
    setpriv --reuid slurm --regid slurm --init-groups "$@"
}

query() {
    as_slurm timeout 20 mariadb "${DATABASE[@]}" --batch --skip-column-names slurm_acct_db --execute="$1"
}

dump() {
    as_slurm mariadb-dump "${DATABASE[@]}" --single-transaction --skip-comments --hex-blob --max-allowed-packet=1G "$@"
}

# Its status 1 says only that a file changed meanwhile. Slurm replaces each of its files whole.
archive() {
    tar --create --warning=no-file-changed --warning=no-file-removed "$@" || (($? == 1))
}

# draft NAME COMMAND...: cuts what the command prints into chunks, which are not yet part of the copy.
draft() {
    local folder=$STATE/copy/$1.draft
    rm -rf "$folder" && mkdir "$folder" || return
    "${@:2}" | gzip --fast --no-name | head --bytes="$PIECE_LIMIT" | split --bytes=256K --suffix-length=4 - "$folder/"
}

# adopt NAME: the draft takes the piece's place.
adopt() {
    local folder=$STATE/copy/$1.draft digest path size
    (cd "$folder" && paste <(sha256sum ./*) <(stat --format=%s ./*)) >"$NOTES/drafted" || return
    while read -r digest path size; do
        mv -f "$folder/$path" "$CHUNKS/$digest" && echo "chunk $1 $digest $size" || return
    done <"$NOTES/drafted" >"$NOTES/piece" && mv "$NOTES/piece" "$NOTES/pieces/$1" && rmdir "$folder"
}

make_piece() {
    draft "$@" && adopt "$1"
}

# A file that slurmctld is just replacing has only its .old. Naming it makes this try fail, and not lack it.
archive_queue() {
    local path names=(job_state)
    for path in "$SAVED"/*; do
        [[ $path == */hash.? || $path == *.new || $path == */dbd.messages.old ]] || { path=${path%.old} && names+=("${path##*/}"); }
    done
    printf '%s\n' "${names[@]}" | sort -u | archive --directory="$SAVED" --files-from=-
}

# A job's files may go while they are read, since it has then ended.
archive_job_files() {
    cut -d ' ' -f 1 "$1" | archive --directory="$SAVED" --ignore-failed-read --files-from=- 2>"$NOTES/warnings" &&
        ! grep -v 'No such file' "$NOTES/warnings" >&2
}

# A piece for each run of job ids, so that a submission does not cost the scripts of a whole queue.
copy_job_files() {
    local digest name piece
    rm -rf "$NOTES/lists" && mkdir "$NOTES/lists" || return
    (cd "$SAVED" && find . -ignore_readdir_race -path './hash.?/job.*/*' -type f -printf '%P %s %T@\n') |
        awk -F '[./]' -v lists="$NOTES/lists" '{ print >(lists "/jobs-" int($4 / 500) % 256) }' || return
    for piece in "$NOTES"/pieces/jobs-*; do
        [[ -e $NOTES/lists/${piece##*/} ]] || rm "$piece"
    done
    while read -r digest name; do
        name=${name##*/}
        [[ ! -e $NOTES/pieces/$name || $(<"$NOTES/$name.digest") != "$digest" ]] || continue
        make_piece "$name" archive_job_files "$NOTES/lists/$name" && echo "$digest" >"$NOTES/$name.digest" || return
    done < <(find "$NOTES/lists" -type f -exec md5sum {} +)
}

# Slurm's folder, Drover's notes on what Slurm has, and root's own programs and keys that the configuration names.
archive_settings() {
    local path
    {
        for path in /etc/slurm "$STATE"/{partitions,parked,admitted,denies-on-limit,outdated/configuration}; do
            [[ ! -e $path ]] || echo "${path#/}"
        done
        { grep -hsv '^\s*#' /etc/slurm/*.conf || true; } | { grep -oP '[=,\s]\K/(etc|opt|root|usr/local)/[^\s,"]+' || true; } |
            sort -u | while read -r path; do
            [[ $path == /etc/slurm/* || ! -f $path ]] || echo "${path#/}"
        done
    } | archive --directory=/ --exclude='slurmdbd.conf' --exclude=slurmctld.conf --exclude='*.new' --exclude='*.drover-new' --files-from=-
}

# The whole database, in the background: with years of records it takes minutes, and the queue must not wait for it.
begin_history() {
    (
        flock --nonblock 8 || exit
        began=$EPOCHSECONDS
        renice -n 10 "$BASHPID"
        draft history dump slurm_acct_db 2>"$NOTES/history.complaint" && echo "$began $1" >"$NOTES/history.drafted"
    ) 8>"$NOTES/history.lock" 9>&- &>/dev/null &
}

# follow_history LAYOUT PATIENCE: sets `since`, the time at which the history was read. It is read again when the tables
# are others, and when what has happened since has become costly to read.
follow_history() {
    local layout='' deadline=$((SECONDS + $2)) age
    since=0
    [[ ! -e $NOTES/history.adopted ]] || read -r since layout <"$NOTES/history.adopted"
    age=$((EPOCHSECONDS - since))
    if [[ ! -s $NOTES/history.drafted ]] && [[ $layout != "$1" || $age -gt 86400 || $age -gt 3600 && $recent_seconds -gt 1 ]]; then
        begin_history "$1"
        while [[ $layout != "$1" && ! -s $NOTES/history.drafted && -d /proc/$! ]] && ((SECONDS < deadline)); do
            sleep 0.1
        done
    fi
    if [[ -s $NOTES/history.drafted ]]; then
        mv "$NOTES"/history.{drafted,adopting} && adopt history && mv "$NOTES"/history.{adopting,adopted} || return
        read -r since layout <"$NOTES/history.adopted"
        recent_due=0
    fi
    [[ $layout == "$1" ]] || refuse "$(grep . "$NOTES/history.complaint" 2>/dev/null || echo 'It is still being read')"
}

# On top of the history come the small tables, whole, and the records of the jobs that had not ended by then. The totals
# of usage stay with the history, and slurmdbd works them out again from there.
copy_accounting() {
    local answer table jobs=() small=() since began where
    : >"$NOTES/accounting.trying"
    answer=$(query 'select min(creation_time) from cluster_table; select max(version) from convert_version_table; show tables') || return
    for table in $(tail -n +3 <<<"$answer"); do
        case $table in
        *_job_table) jobs=("$table" "${jobs[@]}") ;;
        *_step_table | *_suspend_table) jobs+=("$table") ;;
        *_usage_*_table | *_last_ran_table | *_job_env_table | *_job_script_table) ;;
        *) small+=("$table") ;;
        esac
    done
    ((${#jobs[@]})) || refuse "It has no table of jobs" || return
    echo "${answer%%$'\n'*}" >"$NOTES/accounting.made"
    follow_history "$(md5sum <<<"$answer" | cut -c 1-32)" "$1" || return
    if ((SECONDS >= recent_due)); then
        began=$SECONDS
        where="job_db_inx in (select job_db_inx from \`${jobs[0]}\` where time_end = 0 or time_end > $((since - 3600)))"
        make_piece recent dump --no-create-info --replace --where="$where" slurm_acct_db "${jobs[@]}" || return
        recent_seconds=$((SECONDS - began))
        recent_due=$((SECONDS + (recent_seconds > 1 ? 10 * recent_seconds : 0)))
        mv "$NOTES"/accounting.{trying,read}
    fi
    make_piece accounts dump slurm_acct_db "${small[@]}" || { rm -f "$NOTES/accounting.read" && return 1; }
}

accounting_has_changed() {
    [[ ! $STATE/mariadb/ib_logfile0 -ot $NOTES/accounting.read || -s $NOTES/history.drafted ]]
}

queue_has_changed() {
    local path
    for path in "$SAVED"/{job,node,part,resv,trigger}_state /etc/slurm{,/slurm.conf} "$STATE/partitions"; do
        [[ ! -e $path || $path -ot $NOTES/queue.read ]] || return 0
    done
    return 1
}

# Slurm does not save its queue when a waiting job is cancelled, or when backfill starts one. Both reach its log, and a
# request to requeue makes it save even where there is no such job. That leaves a line in the log too, so it is spared
# after what Slurm saves by itself.
have_changes_saved() {
    local log=/var/log/slurm/slurmctld.log size from=${log_read:-0}
    local saves='(_slurm_rpc_submit_batch_job:|_slurm_rpc_allocate_resources|sched: Allocate|_job_complete:) JobId='
    [[ ! $log -ot $NOTES/log.read ]] && : >"$NOTES/log.read" && size=$(stat --format=%s "$log" 2>/dev/null) || return 0
    ((size >= from)) || from=0
    log_read=$size
    awk -v known="$NO_SUCH_JOB|$saves" '/JobId=/ && $0 !~ known { found = 1; exit } END { exit !found }' \
        < <(tail --bytes="+$((from + 1))" "$log") || return 0
    timeout 5 scontrol requeue "$NO_SUCH_JOB" &>/dev/null || true
}

# Only a running slurmctld shows that its saved state is one that Slurm can read.
read_next_job_id() {
    [[ $(timeout 10 scontrol show config 2>/dev/null) =~ NEXT_JOB_ID\ *=\ ([0-9]+) ]] || refuse "slurmctld does not answer" || return
    next=${BASH_REMATCH[1]}
}

# The lineage tells this queue and this database from empty ones that have taken their place.
write_manifest() {
    local chunk
    {
        echo "lineage $(<"$SAVED/drover-lineage")-$(<"$NOTES/accounting.made")"
        echo "saved $(<"$NOTES/queue.saved")"
        echo "next $next"
        cat "$NOTES"/pieces/*
        echo end
    } >"$NOTES/manifest" || return
    comm -13 <(awk '$1 == "chunk" { print $3 }' "$NOTES/manifest" | sort -u) <(ls "$CHUNKS") | while read -r chunk; do
        echo "$CHUNKS/$chunk"
    done | xargs --no-run-if-empty rm -f
}

# A job whose script is missing fails, and one whose account is missing waits for ever. So the queue comes first, then
# the scripts, then accounting. Where only accounting fails, the queue is still copied, beside the older records.
make_copy() {
    local began=$SECONDS rest
    if queue_has_changed; then
        rm -f "$NOTES/queue.read" "$NOTES/manifest"
        [[ -s $SAVED/drover-lineage ]] || { cat /proc/sys/kernel/random/uuid >"$SAVED/drover-lineage" && sync "$SAVED/drover-lineage"; } || return
        : >"$NOTES/queue.trying"
        [[ -s $SAVED/job_state ]] || refuse "slurmctld has not saved its queue" || return
        stat --format=%Y "$SAVED/job_state" >"$NOTES/queue.saved" && make_piece queue archive_queue && copy_job_files &&
            make_piece settings archive_settings && mv "$NOTES"/queue.{trying,read} || return
    fi
    trouble=''
    if accounting_has_changed && ! copy_accounting "$1" &>"$NOTES/complaint"; then
        trouble="The accounting database could not be copied: $(tail -n 1 "$NOTES/complaint")"
        [[ -e $NOTES/pieces/accounts ]] || refuse "$trouble" || return
    fi
    # A long queue gets more rest than work.
    rest=$((3 + 2 * (SECONDS - began)))
    due=$((SECONDS + (rest < 30 ? rest : 30)))
    write_manifest
}

# Replace asks beside the console's watcher.
locked() {
    { flock 9 && "$@"; } 9>"$NOTES/lock"
}

answer_look() {
    have_changes_saved
    if [[ $1 == all ]] || queue_has_changed || accounting_has_changed; then
        [[ $1 == all ]] || ((SECONDS >= due)) || { echo later && return; }
        # A new controller has yet to save for the first time.
        [[ -e $SAVED/job_state ]] || timeout 5 scontrol requeue "$NO_SUCH_JOB" &>/dev/null
        read_next_job_id && locked make_copy 5 || return
        [[ ! $trouble ]] || echo "trouble ${trouble:0:300}"
        cat "$NOTES/manifest"
    else
        echo same
    fi
}

answer_last() {
    read -r next <"$STATE/halted" || return
    rm -f "$NOTES"/{queue,accounting}.read
    locked make_copy 3000 && { [[ ! $trouble ]] || refuse "$trouble"; } && cat "$NOTES/manifest"
}

answer_send() {
    local digest
    for digest; do
        base64 --wrap=0 "$CHUNKS/$digest" && echo || return
    done
}

begin() {
    set -o pipefail
    shopt -s nullglob
    install -d -m 755 /run/drover
    umask 077
    [[ -d $CHUNKS ]] || rm -rf "$NOTES"
    mkdir -p "$CHUNKS" "$NOTES/pieces" || return
    due=0 recent_due=0 recent_seconds=0
}

# It leaves nothing on a machine that is not yet the controller, or no longer.
answer() {
    [[ $1 != look || -e $STATE/enabled/slurmctld && ! -e $STATE/restoring ]] || refuse "slurmctld is not set up" || return
    [[ -v due && -d $CHUNKS ]] || begin || return
    "answer_$1" "${@:2}"
}
