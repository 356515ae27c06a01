# shellcheck shell=bash
# A new controller on its way from a copy to service. The scripts in restore/ and slurmctld's service share these.
# shellcheck source=common.sh
. "${BASH_SOURCE[0]%/*}/common.sh"

# shellcheck disable=SC2034 # for the scripts that load this
{
    RESTORING=$STATE/restoring       # while it exists, slurmctld starts no job
    RESTORED=$STATE/restored         # other nodes may have reached slurmctld, so the copy must not be put back again
    FIRST_JOB_ID=$STATE/first-job-id # for slurmctld's next start
    RESTORE=$STATE/restore           # the copy's pieces, and what became of its jobs
    PAUSED=$STATE/partitions/paused  # a line for each partition that is down until the restore has ended
    HALTED=$STATE/halted             # on the old controller: its next job id
}

# A worker that registers has every job killed that the controller does not know, and every job requeued that the worker
# no longer has. So none may, until the copy has been squared with what the workers really run.
shut_out_other_nodes() {
    nft -f - <<'RULES'
table inet drover-restore {
    chain input {
        type filter hook input priority -10
        iif != lo tcp dport 6817 reject with tcp reset
    }
}
RULES
}

let_in_other_nodes() {
    nft 'add table inet drover-restore; delete table inet drover-restore'
}

# The first multiple of 10,000 that leaves MARGIN ids free above HIGHEST. Nothing where Slurm's ids end before it.
# first_job_id HIGHEST MARGIN MAX_JOB_ID
first_job_id() {
    local first=$(((($1 + $2) / 10000 + 1) * 10000))
    ((first + 1000000 > $3)) || echo "$first"
}
