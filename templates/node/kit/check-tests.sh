# shellcheck shell=bash
# The tests of an active check, inside its job. Each prints one section of the report that webapp/gpu/check_report.c
# reads, and none judges anything.

RDMA_PORT=18515

# skip TEST REASON
skip() {
    echo "@ $1 skip $2"
}

# end_section TEST STATUS: Slurm ends a job's tools before its script, and what they say then is no result.
end_section() {
    local state
    if (($2 != 0)) && state=$(squeue --noheader --jobs="$SLURM_JOB_ID" --states=all --format=%T 2>/dev/null); then
        [[ ${state:-RUNNING} == RUNNING ]] || exit 0
    fi
    printf '\n@ %s exit %d\n' "$1" "$2"
}

# section TEST SECONDS COMMAND...: on TERM, dcgmi stops the diagnostic that it has started outside the job.
section() {
    local status=0
    echo "@ $1 begin"
    timeout --kill-after=30 "${@:2}" 2>&1 </dev/null || status=$?
    end_section "$1" "$status"
}

# has_whole_gpus TEST GPUS
has_whole_gpus() {
    if (($2 == 0)); then
        skip "$1" 'The plan has no GPUs'
    elif [[ ${CUDA_VISIBLE_DEVICES:-} == *MIG-* ]]; then
        skip "$1" 'It cannot run on MIG slices'
    else
        return 0
    fi
    return 1
}

# has_tool TEST PROGRAM [PARTNER]
has_tool() {
    local lacking=''
    command -v "$2" >/dev/null || lacking=$SLURMD_NODENAME
    [[ $lacking || ! ${3:-} ]] || on_partner "$3" bash -c "command -v $2" &>/dev/null || lacking=$3
    [[ ! $lacking ]] || skip "$1" "$2 is not installed on $lacking"
    [[ ! $lacking ]]
}

on_partner() {
    srun --quiet --mpi=none --overlap --nodes=1 --ntasks=1 --nodelist="$1" "${@:2}" </dev/null
}

# test_dcgm LEVEL GPUS
test_dcgm() {
    local seconds=(0 90 900 2700)
    has_whole_gpus dcgm "$2" && has_tool dcgm dcgmi || return 0
    section dcgm "${seconds[$1]}" env --unset=CUDA_VISIBLE_DEVICES dcgmi diag -r "$1" -j
}

# test_nccl GPUS MIB: one large size, since the tool averages over all that it tries.
test_nccl() {
    has_whole_gpus nccl "$1" || return 0
    (($1 > 1)) || { skip nccl 'The worker has only one GPU' && return; }
    has_tool nccl all_reduce_perf || return 0
    echo "@ nccl ranks $1"
    section nccl 60 all_reduce_perf -b "$2M" -e "$2M" -g "$1" -w 2 -n 10
}

# test_nccl_pair PARTNER GPUS MIB
test_nccl_pair() {
    has_whole_gpus nccl_pair "$2" && has_tool nccl_pair all_reduce_perf_mpi "$1" || return 0
    echo "@ nccl_pair ranks $((2 * $2))"
    section nccl_pair 100 srun --overlap --nodes=2 --ntasks-per-node=1 --cpu-bind=none --kill-on-bad-exit \
        all_reduce_perf_mpi -b "$3M" -e "$3M" -g "$2" -w 2 -n 10
}

# The fabric's ports, as "ADAPTER PORT": those that are active at the highest rate. Slower ones are for storage, and
# so are Ethernet ports beside InfiniBand's: they carry other traffic, and may not be set up for RDMA.
rdma_ports() {
    local port rate adapter
    [[ ! -d /run/local/gpu ]] || { echo 'simulated0 1' && return; }
    for port in /sys/class/infiniband/*/ports/*; do
        [[ -e $port/state && $(<"$port/state") == *ACTIVE ]] || continue
        read -r rate _ <"$port/rate"
        adapter=${port%/ports/*}
        echo "$rate $(<"$port/link_layer") ${adapter##*/} ${port##*/}"
    done | sort -k 1,1nr -k 2,2r -k 3V | awk 'NR == 1 { best = $1 $2 } $1 $2 == best { print $3, $4 }'
}

# write_to PARTNER OUR_PORT THEIR_PORT TCP_PORT: the client has no way to wait for its server.
write_to() {
    local options=(--port="$4" --size=1048576 --tx-depth=16 --duration=4 --report_gbits --CPU-freq) said status attempt
    on_partner "$1" timeout 70 ib_write_bw --ib-dev="${3% *}" --ib-port="${3#* }" "${options[@]}" &>/dev/null &
    for ((attempt = 0; attempt < 50; attempt++)); do
        sleep 0.2
        said=$(timeout 60 ib_write_bw --ib-dev="${2% *}" --ib-port="${2#* }" "${options[@]}" "$1" 2>&1) && status=0 || status=$?
        [[ $said == *"Couldn't connect"* ]] || break
    done
    ((status == 0)) || kill "$!" 2>/dev/null
    wait "$!"
    printf 'Adapter: %s\n%s\n' "${2% *}" "$said"
    return "$status"
}

# test_rdma PARTNER: each port writes to the one in the same place on the partner, as the rails of a fabric run.
test_rdma() {
    local ours theirs i status=0
    mapfile -t ours < <(rdma_ports)
    ((${#ours[@]})) || { skip rdma "$SLURMD_NODENAME has no active RDMA port" && return; }
    has_tool rdma ib_write_bw "$1" || return 0
    mapfile -t theirs < <(on_partner "$1" bash -c "$(declare -f rdma_ports); rdma_ports" | grep -E '^\S+ [0-9]+$')
    ((${#ours[@]} == ${#theirs[@]})) ||
        { skip rdma "$SLURMD_NODENAME has ${#ours[@]} active RDMA ports at its highest rate, and $1 has ${#theirs[@]}" && return; }
    echo '@ rdma begin'
    for ((i = 0; i < ${#ours[@]} && status == 0; i++)); do
        write_to "$1" "${ours[i]}" "${theirs[i]}" $((RDMA_PORT + i)) || status=$?
    done
    end_section rdma "$status"
}
