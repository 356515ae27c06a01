#!/bin/sh
# Slurm's TaskProlog: names the job's scratch folder, and goes on to the admin's TaskProlog. It runs as the job's user
# with their environment, and under Pyxis inside their container, so it starts no program of its own.
CLAIMS=/run/drover/scratch
WORKERS_CONF=/var/lib/drover/slurmd/spool/conf-cache/slurm.conf
# Known to webapp/slurm/conf.h.
THEN='# Then TaskProlog='

is_claimed_by() {
    [ -f "$CLAIMS/$1" ] && read -r claim <"$CLAIMS/$1" && [ -w "$claim" ]
}

# A step across a heterogeneous job has the number of its first part on every node.
find_claim() {
    id=''
    is_claimed_by "${SLURM_JOB_ID:-}" && return
    part=0
    while eval "id=\${SLURM_JOB_ID_HET_GROUP_$part:-}" && [ "$id" ]; do
        is_claimed_by "$id" && return
        part=$((part + 1))
    done
    for record in "$CLAIMS"/[0-9]*; do
        is_claimed_by "${record##*/}" && [ "${claim##*/}" = "${SLURM_JOB_ID:-}" ] && return
    done
    return 1
}

# A job that was submitted from a job has inherited the name of that one's folder, which is no choice of the user's.
is_inherited() {
    case $1/ in
    "${claim:-none}"/*) return 1 ;;
    */drover[/-]scratch/[0-9]*) return 0 ;;
    *) return 1 ;;
    esac
}

# The admin's program sees the same.
name() {
    echo "export $1=$claim"
    export "$1=$claim"
}

find_claim || claim=''
if [ "$claim" ]; then
    name SLURM_TMPDIR
    if [ -z "${TMPDIR:-}" ] || is_inherited "$TMPDIR"; then
        name TMPDIR
    fi
else
    ! is_inherited "${SLURM_TMPDIR:-}" || { echo 'unset SLURM_TMPDIR' && unset SLURM_TMPDIR; }
    ! is_inherited "${TMPDIR:-}" || { echo 'unset TMPDIR' && unset TMPDIR; }
fi

[ -r "$WORKERS_CONF" ] || exit 0
admins=''
# shellcheck disable=SC2162 # slurm.conf escapes with a backslash too
while read line; do
    case $line in
    "$THEN"*) admins=${line#"$THEN"} ;;
    Prolog=*) break ;;
    esac
done <"$WORKERS_CONF"
admins=${admins#\"}
[ -z "${admins%\"}" ] || exec "${admins%\"}"
