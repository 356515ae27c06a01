# Prints the scontrol commands that keep waiting jobs' memory when the defaults go from `old` to `new`, each
# "MEMORY_PER_CPU CPUS_PER_GPU". A job that could then run nowhere is left to the new ones.
# queued-memory.sh makes the files: the nodes' sizes, the jobs that ask for memory by the node, and the waiting jobs.

function ceiling(number) {
    return number > int(number) ? int(number) + 1 : number
}

# In "gres/gpu:h100:4" and its like. Without a count it is one.
function gpus_in(text,    count, parts) {
    if (!match(text, /gpu[^,]*/))
        return 0
    count = split(substr(text, RSTART, RLENGTH), parts, /[:=]/)
    return parts[count] ~ /^[0-9]+$/ ? parts[count] : 1
}

# Whether enough nodes have that much memory for each CPU that the job takes of them.
function fits(per_cpu,    size, parts, room) {
    for (size in sizes) {
        split(size, parts)
        if (parts[1] >= cpus && (is_exclusive ? parts[1] : cpus) * per_cpu <= parts[2])
            room += sizes[size]
    }
    return room >= nodes
}

BEGIN {
    split(old, before)
    split(new, after)
}

FILENAME == ARGV[1] && !seen[$1]++ { sizes[$2 " " $3]++ }
FILENAME == ARGV[2] { is_per_node[$1] }

FILENAME == ARGV[3] && !($1 in is_per_node) && $2 + 0 > 0 && $3 + 0 > 0 {
    kept = $2 + 0
    coming = kept == before[1] ? after[1] : kept
    nodes = $3 + 0
    is_exclusive = $7 == whole
    cpus = ceiling($4 / nodes)
    gpus = ceiling(gpus_in($9) + (gpus_in($10) + gpus_in($11) * $5) / nodes)
    if (gpus && !is_exclusive && $6 <= 1 && $8 !~ /gpu/ && before[2] && after[2]) {
        kept = int(kept * before[2] / after[2])
        cpus = gpus * after[2]
    }
    # Slurm ignores an update to the value that a job has already.
    if (kept > 1 && fits(kept) && (coming < kept || !fits(coming)))
        printf "update JobId=%s MinMemoryCPU=%d\nupdate JobId=%s MinMemoryCPU=%d\n", $1, kept - 1, $1, kept
}
