#!/bin/bash
# On the login node: reports who has something running, and the jobs of srun and salloc that a boot would end. With the
# file `agreed`, somebody agreed so many seconds ago to end those of then, or those in `shown-jobs`.
# shellcheck source=../kit/slurm.sh
. kit/slurm.sh

echo "people: $(ps -eo uid=,user:32= | awk '$1 >= 1000 && $1 < 60000 { print $2 }' | sort -u | xargs)"
pgrep --exact --runstates D,R,S,T,t 'srun|salloc' >/dev/null || exit 0
if ! jobs=$(SLURM_TIME_FORMAT=%s rows_of timeout 30 squeue --all --states="PENDING,$HOLDING" \
    --Format=BatchFlag,SubmitTime,JobArrayID:40); then
    [[ -e agreed ]] || echo 'jobs: not known, as the controller does not answer'
    exit 0
fi
agreed_at=0
[[ ! -e agreed ]] || agreed_at=$((EPOCHSECONDS - SECONDS - $(<agreed)))
waited=()
while read -r _ submitted job; do
    if ((submitted > agreed_at)) || { [[ -e shown-jobs ]] && ! grep -qxF "${job%+*}" shown-jobs; }; then
        waited+=("$job")
    fi
done < <(awk '$1 == "0"' <<<"$jobs")
echo "jobs: ${waited[*]:0:10}"
