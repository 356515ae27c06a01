# A worker's own health checks, against stand-ins for NVIDIA's programs, Slurm's, the kernel log and sysfs.
# shellcheck disable=SC2016,SC2154 # the stand-ins expand their own words
load ../../support/all

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p bin state/{enabled,slurmd,health} adapters
    touch state/enabled/slurmd mounts reason calls
    printf worker-1 >state/slurmd/name
    echo '1,2,(48|79)([^0-9]|$)|[0-9]{5},\s*Fatal' >state/health/settings
    echo 1000 >uptime
    stand_in scontrol 'echo "$*" >>calls
        case $* in
        show*) printf "NodeName=worker-1\n   State=IDLE\n"; [[ ! -s reason ]] || echo "   Reason=$(<reason) [root@2030-01-01T00:00:00]" ;;
        *RESUME) : >reason ;;
        *DRAIN*) echo "${4#Reason=}" >reason ;;
        esac'
    stand_in dmesg true
    stand_in sdiag 'echo "sdiag output at Tue Jan 01 00:00:00 2030 ($EPOCHSECONDS)"'
    stand_in nvidia-smi 'cat "smi${1%%=*}$2" 2>/dev/null || cat "smi${1%%=*}"'
    printf '%s\n' '0, 00000000:3B:00.0, 30' '1, 00000000:5D:00.0, 30' >smi--query-gpu
    details
    nvlinks '25 GB/s' 0
}

stand_in() {
    printf '#!/bin/bash\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# details [SED_SCRIPT]: what `nvidia-smi -q` says of the second GPU.
details() {
    sed "${1:-}" >smi-q <<'END'
Attached GPUs                             : 2
GPU 00000000:5D:00.0
    Persistence Mode                      : Enabled
    MIG Mode
        Current                           : Disabled
    PCI
        GPU Link Info
            PCIe Generation
                Current                   : 5
            Link Width
                Max                       : 16x
                Current                   : 16x
        Replays Since Reset               : 7
    Performance State                     : P0
    Clocks Event Reasons
        SW Power Cap                      : Active
        HW Slowdown                       : Not Active
            HW Thermal Slowdown           : Not Active
    ECC Errors
        Volatile
            SRAM Uncorrectable Parity     : N/A
            DRAM Correctable              : 12
            DRAM Uncorrectable            : 0
        Aggregate
            DRAM Uncorrectable            : 3
            SRAM Threshold Exceeded       : No
    Remapped Rows
        Pending                           : Yes
        Remapping Failure Occurred        : No
    Fabric
        State                             : Completed
        Status                            : Success
END
}

# nvlinks SPEED RECOVERIES
nvlinks() {
    printf 'GPU 1: H100 (UUID: GPU-b)\n\t Link 0: 25 GB/s\n\t Link 1: %s\n' "$1" >sminvlink--status
    printf 'GPU 1: H100 (UUID: GPU-b)\n\t Link 0: Recovery Errors: %s\n\t Link 0: CRC Errors: 3\n' "$2" >sminvlink--errorcounters
}

# port ADAPTER STATE LINK DROPS [LAYER]
port() {
    local folder=adapters/mlx5_$1/ports/1
    mkdir -p "$folder/counters"
    echo "a088:c203:0000:000$1" >"adapters/mlx5_$1/node_guid"
    echo "${5:-InfiniBand}" >"$folder/link_layer"
    echo "0: $2" >"$folder/state"
    echo "0: $3" >"$folder/phys_state"
    echo "$4" >"$folder/counters/link_downed"
    echo "${RATE:-400 Gb/sec (4X NDR)}" >"$folder/rate"
}

# on_worker COMMANDS: the file `uptime` is its time.
on_worker() {
    bash -c ". '$checkout/templates/node/kit/health/rounds.sh'; PATH=$PWD/bin:\$PATH STATE=state LOGS=. HEALTH=run BEST=state/best
        SLURMD_HAS_RUN=. ADAPTERS=adapters MOUNT_TABLE=mounts SWITCHES=switches OWN_CGROUPS=cgroups MOUNT_SECONDS=0.2
        read_now() { read -r now <uptime; }; has_dcgm() { [[ -e bin/dcgmi ]]; }; is_ready && { $1; }" 2>>errors
}

# round [SECONDS_LATER]: prints Slurm's reason afterwards.
round() {
    echo $(($(<uptime) + ${1:-10})) >uptime
    on_worker "full_round; true" >/dev/null
    sed 's/^Drover: health: //' reason
}

# Without the relapses, so that each fault of a list is judged alike.
mended() {
    rm -f run/relapses
    round >/dev/null
    assert_equal "$(round 601)$(round 31)" ''
}

@test "a sound worker is left alone, and a fault of each kind drains it until that is gone" {
    port 0 ACTIVE LinkUp 0
    port 1 DOWN Polling 9
    port 2 ACTIVE LinkUp 0 Ethernet
    assert_equal "$(round)$(round)$(ls run/failed)$(<errors)" ''
    [[ -s run/ran ]]
    local edit what gpu='GPU 1 (0000:5d:00)'
    while IFS='|' read -r edit what; do
        details "$edit"
        round >/dev/null
        assert_equal "$(round)" "$gpu $what"
        details
        mended
    done <<'END'
s/\(DRAM Uncorrectable *\): 0/\1: 1/|has had an uncorrectable memory error
s/\(Occurred *\): No/\1: Yes/|failed to remap a row of memory
s/\(Thermal Slowdown *\): Not/\1:/|is slowed down by its heat
s/\(Current *\): 16x/\1: 8x/|has a PCIe link of 8 lanes, down from 16
s/Reset .*/&000/|keeps replaying PCIe packets
s/Completed/In Progress/|waits for Fabric Manager
END
    nvlinks '<inactive>' 0
    assert_equal "$(round)|$(round)" "|$gpu has 1 of its 2 NVLinks"
    nvlinks '25 GB/s' 1
    assert_equal "$(round)" "$gpu has NVLink errors"
}

@test "a link that is narrow while idle, or always was, is no fault" {
    details 's/\(Current *\): 16x/\1: 8x/'
    assert_equal "$(round)$(round)" ''
    details 's/\(Current *\): 16x/\1: 1x/; s/: P0/: P8/'
    assert_equal "$(round)$(round)" ''
}

@test "a hardware XID holds until the boot, and a process's name forges none" {
    stand_in dmesg 'echo "[    1.5] NVRM: Xid (PCI:0000:3b:00): 31, pid=1, name=): 79, a fault"
        echo "[    2.5] NVRM: Xid (PCI:0000:3b:00): 480, new"
        echo "[    3.5] x[7]: [1.0] NVRM: Xid (PCI:0000:3b:00): 79, segfault"
        echo "[    4.5] nvidia-nvswitch0: SXid (PCI:0000:05:00.0): 20034, Non-fatal, Link 30"'
    assert_equal "$(round)" ''
    stand_in dmesg 'echo "[    5.5][ T12] NVRM: Xid (PCI:0000:3b:00): 79, pid=1, fell off"
        echo "[    6.5] nvidia-nvswitch0: SXid (PCI:0000:05:00.0): 20034, Fatal, Link 30"'
    assert_equal "$(round)" 'GPU 0 (0000:3b:00) has XID 79; and 1 more'
    stand_in dmesg true
    assert_contains "$(round 100000)" 'XID 79'
    rm -r run
    assert_equal "$(round)" ''
}

@test "what is injected into DCGM drains, though it shows only once, and a power cap does not" {
    stand_in dcgmi '[[ $2 != --set ]] || exec touch watched; [[ -e watched ]] || exec echo "Error: Health watches not enabled."; cat dcgm'
    printf '| %s |\n' 'Overall Health | Warning' '| Detected clocks event due to power violation in GPU 0.' >dcgm
    assert_equal "$(round)$(ls run/failed)" ''
    printf '| %s |\n' 'Overall Health | Warning' '| Detected more than 8 PCIe replays per  ' '| minute for GPU 1 : 99999' >dcgm
    assert_equal "$(round)" 'DCGM reports PCIe replays on its GPU 1'
    echo '| Overall Health | Healthy |' >dcgm
    assert_contains "$(round 300)" DCGM
    mended
}

@test "a few NVLink packets that DCGM saw sent again are no fault, unlike a flood or a recovery" {
    stand_in dcgmi 'echo "| Overall Health | Failure |"; cat dcgm'
    printf "| Detected %s NvLink errors on GPU 1's NVLink |\n" '1 nvlink_flit_crc_error_count_total' '2 nvlink_replay_error_count_total' >dcgm
    assert_equal "$(round)$(ls run/failed)" ''
    local said
    for said in 'Detected 1 nvlink_recovery_error_count_total NvLink errors' 'Detected 99999 nvlink_replay_error_count_total NvLink errors' \
        '250.0 nvlink_flit_crc_error_count_total NvLink errors found occuring per second'; do
        echo "| $said on GPU 1 |" >dcgm
        assert_equal "$(round)" 'DCGM reports NvLink errors on its GPU 1'
        : >dcgm
        mended
    done
}

@test "a prolog that runs inside a job does not take the other GPUs for lost" {
    sed -i 2d smi--query-gpu
    echo '0::/system.slice/slurmstepd.scope/job_7/step_extern/user/task_special' >cgroups
    on_worker 'run_checks "${QUICK_CHECKS[@]}"'
    assert_equal "$(cat run/found/*)" ''
    echo '0::/system.slice/drover@slurmd.service' >cgroups
    assert_equal "$(round)" 'It has 1 of its 2 GPUs'
}

@test "a port that was up drains, also after a boot, until somebody resumes the worker" {
    port 0 ACTIVE LinkUp 0
    round
    port 0 DOWN Polling 1
    assert_equal "$(round)|$(round)" '|The InfiniBand port mlx5_0/1 is down'
    rm -r run adapters/*
    echo 20 >uptime
    assert_contains "$(round)" 'has not come up yet'
    [[ ! -e run/ran ]]
    round 200
    assert_contains "$(round)" 'is down'
    [[ -e run/ran ]]
    : >reason
    assert_equal "$(round)$(round)$(round)" ''
}

@test "a port that comes back at a lower rate drains, unlike one that was always slow" {
    port 0 ACTIVE LinkUp 0
    RATE='100 Gb/sec (4X EDR)' port 1 ACTIVE LinkUp 0
    RATE='10 Gb/sec (4X SDR)' port 2 DOWN Polling 0
    assert_equal "$(round)$(round)" ''
    RATE='2.5 Gb/sec (1X SDR)' port 0 ACTIVE LinkUp 1
    assert_equal "$(round)|$(round)" '|The InfiniBand port mlx5_0/1 runs at 2.5 Gb/s, down from 400'
    : >reason
    assert_equal "$(round)$(round)$(round)" ''
}

@test "five drops of a port count within a day, and not over a longer time" {
    local drops
    for drops in 40 42 44 46; do
        port 0 ACTIVE LinkUp "$drops"
        assert_equal "$(round 50000)" ''
    done
    port 0 ACTIVE LinkUp 47
    assert_contains "$(round)" '5 times or more in a day'
}

@test "a hung or stale mount, a full disk and a wrong clock drain, but not their harmless likes" {
    printf '%s\n' 'a:/ /my\040data nfs4 rw' 'b:/ /squashed nfs rw' 'c: /home/ann/own fuse.sshfs rw' >mounts
    stand_in stat 'case ${*: -1} in
        /tmp) cat space ;; /squashed) echo "Permission denied"; exit 1 ;; /home*) exec sleep 5 ;; *) . ./mount ;; esac'
    : >mount
    echo '4096 250000000 500000 9000000 8000000 /large' >space
    echo '4096 25000 20000 0 0 /small' >>space
    assert_equal "$(round)$(round)" ''
    echo 'exec sleep 5' >mount
    assert_equal "$(round)|$(round)" '|The mount /my data does not answer'
    echo 'echo "Stale file handle"; exit 1' >mount
    assert_equal "$(round)" 'The mount /my data cannot be read'
    : >mounts
    echo '4096 250000000 500 9000000 8000000 /large' >space
    assert_equal "$(round)" 'The disk that holds /large is full'
    : >space
    stand_in sdiag 'echo "sdiag output at Tue Jan 01 00:00:00 2030 ($((EPOCHSECONDS - 200)))"'
    stand_in timedatectl 'echo no'
    round
    assert_contains "$(round)" 'Its clock is more than 120 s off'
    stand_in timedatectl 'echo yes'
    assert_equal "$(round 31)" ''
}

@test "a check that fails or hangs drains nothing, and delays a job by under a second" {
    stand_in nvidia-smi 'echo "Failed to initialize NVML"; exit 18'
    stand_in dmesg 'exit 1'
    stand_in sdiag 'kill -SEGV $$'
    assert_equal "$(round)$(round)$(cd run/failed && echo *)" 'clock details gpus xids'
    stand_in nvidia-smi 'echo >>asked; until [[ -e go ]]; do sleep 0.1; done'
    # It has come back while the program still hangs, and a second job starts no second one.
    refute on_worker 'echo "$JOB_WAITS_SECONDS" >limit; bars_job'
    wait_until 10 test -e asked
    refute on_worker bars_job
    touch go
    assert_equal "$(wc -l <asked) $(<reason)" '1 '
    [[ $(<limit) == 0.* ]]
}

@test "it leaves other reasons alone, drains nothing when told so, and waits longer after a relapse" {
    sed -i 2d smi--query-gpu
    echo 'ann: fan' >reason
    assert_equal "$(round)" 'ann: fan'
    : >reason
    sed -i s/^1/0/ state/health/settings
    assert_equal "$(round)" ''
    refute on_worker bars_job
    sed -i s/^0/1/ state/health/settings
    assert_equal "$(round)" 'It has 1 of its 2 GPUs'
    : >reason
    assert_equal "$(round)" 'It has 1 of its 2 GPUs'
    sed -i s/^1,2/1,1/ state/health/settings
    assert_equal "$(round 29)|$(round 1)" 'It has 1 of its 2 GPUs|'
    sed -i s/^1,1/1,2/ state/health/settings
    round
    sed -i s/^1,2/1,1/ state/health/settings
    assert_equal "$(round 119)|$(round 1)" 'It has 1 of its 2 GPUs|'
    echo 'Drover: repair' >reason
    assert_equal "$(round 9999)" 'Drover: repair'
}

# meets NAME AGE IS_BATCH MAY_REQUEUE [GPUS]: job 7 starts. Prints what becomes of it.
meets() {
    stand_in squeue "printf '%s\n' '9 7_1 0 1 1' '7 $1 $((EPOCHSECONDS - $2)) $3 $4'"
    : >calls
    SLURM_JOB_ID=7 SLURM_JOB_GPUS=${5:-} on_worker 'hurry() { true; }; bars_job' >/dev/null && echo barred || echo runs
    grep -oE '^(requeue .*|notify)' calls
}

@test "only a job that has just begun is turned away, by its own name, and only from a drained worker" {
    sed -i 2d smi--query-gpu
    round
    assert_equal "$(meets 7_3 0 1 1 | xargs)" 'barred requeue 7_3'
    assert_equal "$(meets 6+1 0 1 1 | xargs)" 'barred requeue 6'
    assert_equal "$(meets 7 3600 1 1 0 | xargs)" runs
    assert_equal "$(meets 7 0 1 0 | xargs)" 'runs notify'
    assert_equal "$(meets 7 0 0 1 0,1 | xargs)" 'barred notify'
    stand_in scontrol 'exit 1'
    assert_equal "$(meets 7 0 1 1 | xargs)" runs
}
