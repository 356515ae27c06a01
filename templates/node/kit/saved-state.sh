# shellcheck shell=bash
# For slurmctld's service. Slurm syncs its list of jobs to disk, but not all the files beside it, and dies on one that a
# power cut has left empty. Its option -i would get past those, but would also drop a whole queue that it cannot read.
# shellcheck source=slurm.sh
. "${BASH_SOURCE[0]%/*}/slurm.sh"

SAVED_STATE=$STATE/slurmctld
JOB_FILES_SYNCED=/run/slurm/job-files-synced
NO_SUCH_JOB=67108863
SCRIPT_LOST='Drover: the script of this job was lost when the controller lost power. Submit it again'

# slurmctld replaces FILE by linking it to FILE.old, removing it, and linking a whole FILE.new in its place.
finish_replacements() {
    local new
    for new in "$SAVED_STATE"/*.new; do
        [[ -e ${new%.new} || ! -e ${new%.new}.old ]] || mv "$new" "${new%.new}"
    done
}

# write_stand_in FOLDER: files with which the job says what happened, and fails. An environment starts with the number of
# its strings, in the byte order of x86 and ARM.
write_stand_in() {
    printf '#!/bin/sh\necho "%s" >&2\nexit 1\n\0' "$SCRIPT_LOST" >"$1/script"
    printf '\1\0\0\0PATH=/usr/bin:/bin\0' >"$1/environment"
    chown slurm: "$1"/{script,environment}
}

# comment_on_lost ID...: so that nobody waits for such a job. One that runs has its script on its worker.
comment_on_lost() {
    local waiting id
    wait_while_serving 600 controller_answers
    until waiting=$(rows_of squeue --all --states=PENDING --format=%F); do
        serving_and nap 1
    done
    for id; do
        ! grep -qxF "$id" <<<"$waiting" || scontrol update "JobId=$id" "Comment=$SCRIPT_LOST" || true
    done
}

replace_empty_job_files() {
    local folder lost=()
    while read -r folder; do
        echo "The files of ${folder##*/} were not yet on disk when the power went"
        write_stand_in "$folder"
        lost+=("${folder##*.}")
    done < <(find "$SAVED_STATE" -mindepth 3 -maxdepth 3 -path '*/hash.?/job.*' -type f -empty -printf '%h\n' | sort -u)
    ((${#lost[@]})) || return 0
    comment_on_lost "${lost[@]}" &
}

# The kernel would leave a new job's script unwritten for half a minute after Slurm has saved the job. So each saving is
# followed by a sync, of the whole file system, which for thousands of new jobs is far cheaper than one for each file.
sync_job_files() {
    while serving_and nap 0.5; do
        [[ $SAVED_STATE/job_state -nt $JOB_FILES_SYNCED ]] || continue
        { touch "$JOB_FILES_SYNCED.new" && sync --file-system "$SAVED_STATE" && mv "$JOB_FILES_SYNCED"{.new,}; } || true
    done
}

# has_saved COMMAND...: whether the command finds what it wants in the saved queue. If not, it prompts a saving.
has_saved() {
    ! "$@" || return 0
    timeout 5 scontrol requeue "$NO_SUCH_JOB" &>/dev/null
    nap 0.5
    return 1
}

# The number follows the file's version and time.
next_job_id_from() {
    local saved
    saved=$(od --address-radix=n --skip-bytes=31 --read-bytes=4 --format=u4 --endian=big "$SAVED_STATE/job_state" 2>/dev/null)
    ((${saved:-0} >= $1))
}

changes_since() {
    [[ $SAVED_STATE/job_state -nt $1 ]]
}

# Just before slurmctld starts.
mend_saved_state() {
    # slurmctld writes it again.
    [[ -s $SAVED_STATE/clustername ]] || rm -f "$SAVED_STATE/clustername"
    finish_replacements
    replace_empty_job_files
    # On a registered machine. A local node's file system is its host's.
    if [[ -e $STATE/cluster ]]; then
        sync_job_files &
    fi
}
