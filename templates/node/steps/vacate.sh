#!/bin/bash
# Drains workers, and only then looks for their jobs, so that none can start after the look. Without a reason it only
# looks. Lines of the form "name: value" are read by the console, which takes no worker for idle that is not named so.
# shellcheck source=../kit/drain.sh
. kit/drain.sh
# shellcheck source=../kit/evict.sh
. kit/evict.sh

# are_vacant STATES: sets `jobs` to a line for each job in the way: its name, and its nodes.
are_vacant() {
    jobs=$(queue --nodelist="$list" --states="$1" --format='%i %N') || no_answer
    [[ -z $jobs ]]
}

has_none_completing() {
    are_vacant COMPLETING
}

find_jobs() {
    if [[ -e ignores-completing ]]; then
        are_vacant "$HOLDING" || true
        return
    fi
    if [[ ! -e evict ]]; then
        are_vacant "$HOLDING,COMPLETING" || true
        return
    fi
    evict_as_confirmed evict --nodelist="$list"
    # On a node that hangs, jobs never finish completing.
    wait_until 45 has_none_completing || true
    are_vacant "$HOLDING" || true
}

# A worker is idle only if both the queue and its own record say so.
report_idle() {
    local worker occupied idle=''
    # shellcheck disable=SC2046 # a word for each hostlist
    occupied=$(set -f && names_in $(cut -d ' ' -f 2 <<<"$jobs" | sort -u))
    for worker in $(<workers); do
        # kit/strays.sh: such a job runs outside the queue.
        [[ -e evict || ${reasons[$worker]:-} != 'Drover: finishing a job from before'* ]] || continue
        [[ $'\n'$occupied$'\n' == *$'\n'"$worker"$'\n'* || ${cpus_in_use[$worker]:-0} != 0 && ! -e ignores-completing ]] || idle+=" $worker"
    done
    echo "idle:$idle"
    [[ -z $jobs ]] || echo "jobs: $(awk 'NR <= 10 { print $1 }' <<<"$jobs" | xargs)"
}

report_reasons() {
    local worker barred=''
    for worker in "${known[@]}"; do
        ! is_held_by_person "$worker" || echo "held $worker: ${reasons[$worker]}"
        case ${reasons[$worker]} in
        '' | "$UNTESTED" | "$IMAGE_UPDATE") ;;
        *) barred+=" $worker" ;;
        esac
    done
    [[ -z $barred ]] || echo "barred:$barred"
}

jobs=''
reason=$(<reason)
read_reasons workers
list=$(with_commas "${known[@]}")
for worker in "${known[@]}"; do
    [[ -z $reason || ${reasons[$worker]} == "$reason"* ]] || drain "$worker" "$reason"
done
[[ -z $list ]] || find_jobs
read_reasons workers
report_idle
report_reasons
