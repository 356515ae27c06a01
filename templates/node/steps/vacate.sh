#!/bin/bash
# Drains workers, and only then looks for their jobs, so that none can start after the look. Without a reason it only
# looks. Lines of the form "name: value" are read by the console.
# shellcheck source=../kit/drain.sh
. kit/drain.sh

are_vacant() {
    jobs=$(jobs_on "$list") || die "The controller does not answer"
    [[ -z $jobs ]]
}

read_reasons workers
((${#known[@]})) || exit 0
printf -v list '%s,' "${known[@]}"
list=${list%,}
reason=$(<reason)
for worker in "${known[@]}"; do
    [[ -z $reason || ${reasons[$worker]} == "$reason" ]] || drain "$worker" "$reason"
done
if [[ -e evict ]]; then
    evict "$list"
    # On a node that hangs, jobs never finish completing.
    wait_until 45 are_vacant || jobs=''
else
    are_vacant || true
fi
if [[ $jobs ]]; then
    echo "jobs: $(head -n 10 <<<"$jobs" | xargs)"
    busy=$(jobs_on "$list" %N | sort -u | paste -sd ,)
    [[ -z $busy ]] || echo "busy: $(scontrol show hostnames "$busy" | sort -u | xargs)"
fi
barred=''
read_reasons workers
for worker in "${known[@]}"; do
    ! is_held_by_person "$worker" || echo "held $worker: ${reasons[$worker]}"
    case ${reasons[$worker]} in
    '' | "$UNTESTED" | "$IMAGE_UPDATE") ;;
    *) barred+=" $worker" ;;
    esac
done
[[ -z $barred ]] || echo "barred:$barred"
