# shellcheck shell=bash
# Slurm applies DefMemPerCPU and DefCpuPerGPU when a job starts, so new values would change the memory of jobs that wait.
# shellcheck source=slurm.sh
. "${BASH_SOURCE[0]%/*}/slurm.sh"

# defaults_in TEXT: prints the two values, from slurm.conf or from `scontrol show config`. 0 is none.
defaults_in() {
    local key
    for key in DefMemPerCPU DefCpuPerGPU; do
        sed -nE "s/^(JobDefaults *= *(\S+,)?)?$key *= *([0-9]+).*/\3/Ip" <<<"$1" | tail -n 1 | grep . || echo 0
    done | xargs
}

# keep_queued_memory CONF: before slurmctld reads that file.
keep_queued_memory() {
    local old new sharing=OverSubscribe whole=NO
    [[ -e $STATE/outdated/configuration ]] || return 0
    old=$(defaults_in "$(scontrol show config)") new=$(defaults_in "$(<"$1")")
    [[ $old != "$new" && $old != '0 '* && $new != '0 '* ]] || return 0
    rows_of sinfo --all --Node --exact --format='%N %c %m' >sizes || no_answer
    scontrol --all --oneliner show jobs | sed -nE 's/^JobId=([0-9]+) .* MinMemoryNode=.*/\1/p' >per-node
    # Slurm 26.05 says in a column of its own whether a job takes whole nodes.
    [[ $(squeue --helpFormat 2>&1) != *Exclusive* ]] || sharing=Exclusive whole=NODE
    rows_of squeue --all --states=PENDING --noconvert --Format="$(printf '%s:0 ,' JobID MinMemory NumNodes NumCPUs NumTasks \
        cpus-per-task "$sharing" cpus-per-tres tres-per-node tres-per-job)tres-per-task:0" >waiting || no_answer
    awk -v old="$old" -v new="$new" -v whole="$whole" -f "${BASH_SOURCE[0]%/*}/queued-memory.awk" \
        sizes per-node waiting >updates
    [[ -s updates ]] || return 0
    # A job that has started meanwhile refuses, and has its memory.
    scontrol <updates &>/dev/null || true
    echo "The defaults for jobs change with the hardware. Queued jobs that keep their memory: $(($(wc -l <updates) / 2))"
}
