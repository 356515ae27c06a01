#!/bin/bash
# Says how the scripts on trial fared in the test job.
# shellcheck source=../kit/common.sh
. kit/common.sh

for script in "$STATE"/job-scripts/trial/*; do
    name=${script##*/}
    result=$STATE/job-scripts/results/$name.$(<job)
    wait_until 80 test -s "$result" || die "$name did not run in the test job"
    tail -c 4096 "$result.output"
    last=$(tail -n 1 "$result.output" | cut -c 1-300)
    missing=$(grep -m 1 -aE ': (command )?not found$' "$result.output" | cut -c 1-250) || true
    [[ ! $missing ]] || die "$name calls a program that Slurm's empty PATH does not have. Give its full path: ${missing#"$script: "}"
    case $(<"$result") in
        0) echo "$name passed" ;;
        124 | 137) die "$name did not finish within 60 s" ;;
        *) die "$name exited with $(<"$result")${last:+: $last}" ;;
    esac
done
