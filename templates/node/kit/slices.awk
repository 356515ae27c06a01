# Joins what the driver and nvidia-smi say into the lines that slices.sh describes. `part` says which input this is,
# and `wanted` has the minors of the GPUs that count, or is empty for all.

# /proc/driver/nvidia/gpus/0000:3b:00.0/information:Device Minor: 2
part == "minors" {
    folders = split($1, path, "/")
    minor_at[tolower(path[folders - 1])] = $NF
}

# gpu2/gi7/ci0/access 337
part == "caps" { cap[$1] = $2 }

# 0, 00000000:3B:00.0, Enabled, GPU-...
part == "modes" && split($0, field, ", ") == 4 {
    bus = tolower(substr(field[2], length(field[2]) - 11))
    if (!(bus in minor_at)) failed = 1
    if (wanted != "" && !index(" " wanted " ", " " minor_at[bus] " ")) next
    minor[field[1]] = minor_at[bus]
    uuid[field[1]] = field[4]
    if (field[3] == "Enabled") slices[field[1]] = 0
    if (field[3] == "Enabled") any_sliced = 1
}

# |  0    7   0   1  |   13MiB /  9984MiB | ... are the GPU, the instance, the compute instance and the device.
# What follows that table has the names of users' programs.
part == "table" && /Processes:/ { past_slices = 1 }
part == "table" && !past_slices && /^[|] +[0-9]+ +[0-9]+ +[0-9]+ +[0-9]+ +[|]/ {
    split($0, column, "|")
    instance[$2, $5] = $3
    compute[$2, $5] = $4
    gsub(/MiB| /, "", column[3])
    memory[$2, $5] = column[3] ~ /^[0-9]+\/[0-9]+$/ ? column[3] : "-/-"
    sub(/\//, " ", memory[$2, $5])
}

# GPU 0: NVIDIA H100 (UUID: GPU-...)
#   MIG 1g.10gb     Device  1: (UUID: MIG-...)
part == "listed" && $1 == "GPU" { gpu = $2 + 0 }
part == "listed" && $1 == "MIG" && (gpu in slices) {
    device = gpu SUBSEP ($4 + 0)
    sub(/[)]$/, "", $NF)
    folder = "gpu" minor[gpu] "/gi" instance[device]
    instance_cap = cap[folder "/access"]
    compute_cap = cap[folder "/ci" compute[device] "/access"]
    if (instance_cap == "" || compute_cap == "") failed = 1
    print $2, minor[gpu], gpu, instance[device], compute[device], $NF, memory[device], instance_cap, compute_cap
    slices[gpu]++
}

END {
    for (gpu in minor) {
        if (any_sliced && !(gpu in slices)) print "whole", minor[gpu], gpu, "-", "-", uuid[gpu]
        else if (any_sliced && !slices[gpu]) print "none", minor[gpu], gpu
    }
    exit failed
}
