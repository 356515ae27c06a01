#!/bin/bash
# Slurm's MailProg: mail.sh -s SUBJECT RECIPIENT, as the user slurm. It keeps the message for probes/mail.sh, among
# Slurm's own state, so that a new controller gets it with the queue. The console decides who gets it.
#
# A message is a file UID.ARRAY.RANDOM with one line, which webapp/slurm/mail.h describes. Past the limits, a message
# only adds a byte to the file left-out/UID.
set -euo pipefail
shopt -s nullglob
export PATH=/usr/bin:/bin LC_ALL=C

SPOOL=/var/lib/drover/slurmctld/drover-mail
MOST_OF_A_JOB=50
MOST_OF_A_USER=250

# is_full MOST FILE...
is_full() {
    (($# > $1))
}

keep() {
    local name field line=''
    if is_full "$MOST_OF_A_JOB" "$SLURM_JOB_UID.$array".* || is_full "$MOST_OF_A_USER" "$SLURM_JOB_UID".*; then
        printf . >>"left-out/$SLURM_JOB_UID"
        return
    fi
    for field; do
        field=${field:0:1300}
        line+=$'\t'${field//[[:cntrl:]]/ }
    done
    read -r name </proc/sys/kernel/random/uuid
    echo "$EPOCHSECONDS$line" >new
    sync new
    mv new "$SLURM_JOB_UID.$array.$name"
    sync .
}

array=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}
job=$SLURM_JOB_ID
[[ $2 != 'Slurm Array Task '* ]] || job=${array}_${SLURM_ARRAY_TASK_ID:-}
[[ $2 != 'Slurm Array Summary '* ]] || job=$array
umask 077
[[ -d $SPOOL/left-out ]] || mkdir -p "$SPOOL/left-out"
cd "$SPOOL"
exec 9<.
flock 9
keep "$job" "$2" "${3:-}" "${SLURM_JOB_NODELIST:-}" "${SLURM_JOB_WORK_DIR:-}"
