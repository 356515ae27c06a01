#!/bin/bash
# Says how the scripts on trial fared in the test job. Where `job` is 0 there was none, and they are run here.
# shellcheck source=../kit/common.sh
. kit/common.sh

job=$(<job)

# run_alone USER PROGRAM RESULT: much as Slurm would, for a job of a user who has no processes or files to lose.
run_alone() {
    local status=0 node=$HOSTNAME
    [[ ! -e $STATE/slurmd/name ]] || node=$(<"$STATE/slurmd/name")
    timeout --kill-after=5 60 setpriv --reuid "$1" --regid "$(id -g "$1")" --init-groups env --chdir=/ --ignore-environment \
        SLURM_JOB_ID=0 SLURM_JOBID=0 SLURM_JOB_NAME=drover-test SLURM_JOB_USER=nobody SLURM_JOB_UID=65534 SLURM_JOB_GID=65534 \
        SLURM_JOB_PARTITION=main SLURM_JOB_WORK_DIR=/ "SLURM_JOB_NODELIST=$node" "SLURMD_NODENAME=$node" \
        "$2" >"$3.output" 2>&1 || status=$?
    echo "$status" >"$3"
}

# judge NAME PROGRAM RESULT
judge() {
    local last missing
    wait_until 80 test -s "$3" || die "$1 did not run in the test job"
    tail -c 4096 "$3.output"
    last=$(tail -n 1 "$3.output" | cut -c 1-300)
    missing=$(grep -m 1 -aE ': (command )?not found$' "$3.output" | cut -c 1-250) || true
    [[ ! $missing ]] || die "$1 calls a program that Slurm's empty PATH does not have. Give its full path: ${missing#"$2: "}"
    case $(<"$3") in
        0) echo "$1 passed" ;;
        124 | 137) die "$1 did not finish within 60 s" ;;
        *) die "$1 exited with $(<"$3")${last:+: $last}" ;;
    esac
}

for script in "$STATE"/job-scripts/trial/*_{prolog,epilog}; do
    name=${script##*/}
    result=$STATE/job-scripts/results/$name.$job
    [[ $name == controller_* ]] && user=slurm || user=root
    ((job)) || run_alone "$user" "$script" "$result"
    judge "$name" "$script" "$result"
done
((job == 0)) && [[ -s task-programs ]] || exit 0
while read -r program; do
    [[ $program ]] || continue
    run_alone nobody "$program" "$PWD/result" </dev/null
    judge "$program" "$program" "$PWD/result"
done <task-programs
