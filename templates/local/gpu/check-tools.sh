#!/bin/bash
# Stands in for the tools of the active checks, under each of their names. It measures nothing: its figures are made
# up, and simulate-gpu-fault spoils them. The two ends of a pair really meet over the network.
read -r count _ </run/local/gpu/shape
NCCL_PORT=18500

has_fault() {
    [[ -e /run/local/gpu/check-$1 || -e /var/lib/drover/simulated-gpu/check-$1 ]]
}

# speed USUAL FAULT: half where that is slow.
speed() {
    has_fault "slow-$2" && echo $(($1 / 2)) || echo $(($1 + RANDOM % ($1 / 50)))
}

# tell PORT TEXT: to the first who asks.
tell() {
    python3 -ISc 'import socket, sys; socket.create_server(("", int(sys.argv[1]))).accept()[0].sendall(sys.argv[2].encode())' "$1" "$2"$'\n'
}

# ask HOST PORT
ask() {
    { head -n 1 <"/dev/tcp/$1/$2"; } 2>/dev/null
}

# dcgmi diag -r LEVEL -j, or dcgmi test --inject --gpuid GPU -f 202 -v COUNT
dcgmi() {
    local names=('' software memory diagnostic) seconds=(0 0 1 3) level result tests=''
    [[ ! $* =~ ^test\ .*--inject.*--gpuid[\ =]([0-9]+).*-f\ 202( |$) ]] || exec simulate-gpu-fault inject "${BASH_REMATCH[1]}"
    [[ $1 == diag && $2 == -r && $3 == [123] ]] || { echo 'This stand-in knows only "diag -r 1|2|3 -j" and "test --inject --gpuid GPU -f 202"' >&2 && exit 2; }
    ! has_fault slow-dcgm || seconds=(0 5 120 900)
    ((seconds[$3] == 0)) || sleep "${seconds[$3]}"
    for ((level = 1; level <= $3; level++)); do
        result='"status": "Pass"'
        ! has_fault "fail-dcgm$level" || result='"status": "Fail", "warnings": [{"error_id": 52, "warning": "Simulated fault"}]'
        tests+="${tests:+, }{\"name\": \"${names[level]}\", \"results\": [{\"entity_group\": \"GPU\", \"entity_id\": 0, $result}]}"
    done
    echo "{\"DCGM Diagnostic\": {\"test_categories\": [{\"category\": \"Simulated\", \"tests\": [$tests]}]}}"
    [[ $tests != *Fail* ]] || exit 226
}

# print_all_reduce RANKS SPEED WRONG
print_all_reduce() {
    local rank
    echo '# Simulated by Drover: nothing was measured'
    for ((rank = 0; rank < $1; rank++)); do
        echo "#  Rank $rank Group 0 Pid $$ on a simulated GPU"
    done
    (($3)) && echo "# Out of bounds values : $3 FAILED" || echo '# Out of bounds values : 0 OK'
    echo "# Avg bus bandwidth    : $2"
    exit $(($3 > 0))
}

all_reduce_perf() {
    local wrong=0
    ! has_fault fail-nccl || wrong=1
    print_all_reduce "$count" "$(speed 475 nvlink)" "$wrong"
}

all_reduce_perf_mpi() {
    local ours theirs partner
    ours=$(speed 400 network)
    [[ ${SLURM_NODEID:-0} == 0 ]] || { tell $NCCL_PORT "$ours" && exit; }
    partner=$(scontrol show hostnames | tail -n 1)
    until theirs=$(ask "$partner" $NCCL_PORT); do sleep 0.1; done
    print_all_reduce $((2 * count)) $((ours < theirs ? ours : theirs)) 0
}

# ib_write_bw --port=PORT OPTION... [SERVER]
ib_write_bw() {
    local port=18515 ours theirs
    [[ ! $* =~ --port=([0-9]+) ]] || port=${BASH_REMATCH[1]}
    has_fault fail-rdma && ours=0 || ours=$(speed 390 network)
    [[ $# -gt 0 && ${!#} != -* ]] || { tell "$port" "$ours" && exit; }
    theirs=$(ask "${!#}" "$port") || { echo "Couldn't connect to ${!#}:$port" && exit 1; }
    ((ours && theirs)) || { echo 'Completion with error: simulated fault' && exit 1; }
    echo 'Simulated by Drover: nothing was measured'
    echo ' #bytes     #iterations    BW peak[Gb/sec]    BW average[Gb/sec]   MsgRate[Mpps]'
    echo " 1048576    1000           0.00               $((ours < theirs ? ours : theirs)).00               0.04"
}

"${0##*/}" "$@"
