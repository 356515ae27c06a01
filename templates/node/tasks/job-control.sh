#!/bin/bash
# Does one thing to a job, on the controller. Files: control, job, limit, and uid to act as a member.
# shellcheck source=../kit/common.sh
. kit/common.sh

job=$(<job)
case $(<control) in
cancel) command=(scancel --verbose "$job") ;; # it keeps quiet about a job that has ended, unless it is verbose
hold) command=(scontrol hold "$job") ;;
release) command=(scontrol release "$job") ;;
requeue) command=(scontrol requeue "$job") ;;
time-limit) command=(scontrol update "JobId=$job" "TimeLimit=$(<limit)") ;;
*) die 'Unknown control' ;;
esac
[[ ! -e uid ]] || command=(setpriv --reuid "$(<uid)" --regid "$(<uid)" --clear-groups "${command[@]}")
cd /

said=$("${command[@]}" 2>&1) || die "$said"
[[ $said != *'error:'* ]] || die "$(grep -m 1 'error:' <<<"$said")"
