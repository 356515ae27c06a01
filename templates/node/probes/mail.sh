# shellcheck shell=bash
# Hands over the mail that kit/mail.sh has kept on the controller, a line each.
#
#   stored|unsure server|no-server [UID...]
#
# "stored" says that the console has the last answer's messages, which only then are deleted. The rest says who can get
# no mail, for kit/job_submit.lua to tell them.

STATE=/var/lib/drover
SPOOL=$STATE/slurmctld/drover-mail
UNREACHED=/run/drover/mail-unreached
BATCH=100
handed=()

# Root has no member, and so no address.
note_unreached() {
    local note=" $* 0 "
    grep -qsx "MailProg=$STATE/kit/mail.sh" /etc/slurm/slurm.conf || note=''
    [[ ! -e $UNREACHED || $(<"$UNREACHED") != "$note" ]] || return 0
    install -d -m 755 "${UNREACHED%/*}" && install -m 644 /dev/stdin "$UNREACHED.new" <<<"$note" && mv "$UNREACHED"{.new,}
}

# Each count of messages that found no room becomes a message itself.
close_counts() {
    local file name
    for file in left-out/*; do
        read -r name </proc/sys/kernel/random/uuid
        printf '%s\t%s\n' "$EPOCHSECONDS" "$(stat --format=%s "$file")" >counted && mv counted "${file##*/}.0.$name" && rm "$file" || return
    done
}

answer() {
    local name line found stored=()
    [[ $1 != stored ]] || stored=("${handed[@]}")
    handed=()
    [[ -e $STATE/enabled/slurmctld && ! -e $STATE/restoring ]] || return 0
    shopt -s nullglob
    note_unreached "${@:2}"
    cd "$SPOOL" 2>/dev/null || return 0
    [[ ! ${stored[*]} ]] || rm -f -- "${stored[@]}"
    found=(left-out/*)
    [[ ! ${found[*]} ]] || { flock --wait 5 9 && close_counts; } 9<.
    found=([0-9]*)
    [[ ${found[*]} ]] || return 0
    # shellcheck disable=SC2012 # the names are plain
    mapfile -t handed < <(ls -tr --ignore="[!0-9]*" | head -n "$BATCH")
    for name in "${handed[@]}"; do
        IFS='' read -r -n 8000 line <"$name"
        printf '%s\t%s\n' "$name" "$line"
    done
}
