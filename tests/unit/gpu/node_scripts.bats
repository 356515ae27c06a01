# The scripts that look at a node's GPUs, against stand-ins for NVIDIA's programs and the kernel log.
# shellcheck disable=SC2016,SC2034,SC2154 # the stand-ins expand their own words, and the scripts read the variables
load ../../support/all

setup_file() { build_libcuda "$BATS_FILE_TMPDIR"; }

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export LD_LIBRARY_PATH=$BATS_FILE_TMPDIR
}

# stand_in PROGRAM BODY
stand_in() {
    printf '#!/bin/bash\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# after SCRIPT COMMANDS: runs them in a shell that has loaded one of templates/node, and finds the stand-ins first.
after() {
    bash -c ". '$checkout/templates/node/$1'; PATH=$PWD:\$PATH GPU_FAULT=fault GPUS_AWAITED=awaited; $2"
}

# cuda_check WORDS ARGUMENT...: prints its line and its status.
cuda_check() {
    local status=0 line
    line=$(STAND_IN_CUDA=$1 python3 "$checkout/templates/node/kit/cuda-check.py" "${@:2}") || status=$?
    echo "$status $line"
}

@test "the CUDA check names the cause, and ends in time" {
    assert_equal "$(cuda_check gpus=8 --expect 8)" '0 CUDA works on 8 GPUs'
    assert_equal "$(cuda_check gpus=4 --expect 8)" '1 CUDA finds 4 GPUs of 8'
    assert_contains "$(cuda_check 'gpus=8 init=802')" '1 CUDA fails with error 802: Fabric Manager'
    assert_contains "$(cuda_check 'gpus=8 context=214')" '1 CUDA fails on GPU 7 with error 214'
    assert_equal "$(cuda_check sleep=60 --seconds 1)" '3 CUDA gave no answer within 1 s'
    assert_equal "$(CUDA_VISIBLE_DEVICES=MIG-a,MIG-b,MIG-c cuda_check 'gpus=1 sleep=1' --seconds 3)" '0 CUDA works on 3 GPUs'
}

@test "the CUDA check spares GPUs that are in use" {
    assert_equal "$(cuda_check 'gpus=2 context=46 mode=3')" '0 CUDA works on 2 GPUs'
    assert_equal "$(cuda_check 'gpus=2 context=2' --no-contexts)" '0 CUDA finds 2 GPUs'
    assert_contains "$(cuda_check 'gpus=2 context=46 mode=2')" '1 CUDA fails on GPU 1 with error 46'
}

@test "the wait for GPUs turns persistence on, keeps the cause, and drops it once they work" {
    stand_in nvidia-smi 'echo "$*" >>calls'
    STAND_IN_CUDA=gpus=4 refute after kit/gpus.sh 'await_gpus 0 8'
    assert_equal "$(<fault) $(head -n 1 calls)" 'CUDA finds 4 GPUs of 8 -pm 1'
    STAND_IN_CUDA=gpus=8 after kit/gpus.sh 'await_gpus 0 8'
    [[ ! -e fault && ! -e awaited ]]
}

@test "the wait for GPUs counts each MIG slice" {
    stand_in nvidia-smi 'printf "%s\n" "GPU 0: H100 (UUID: GPU-a)" "  MIG 3g.40gb Device 0: (UUID: MIG-b)" \
        "  MIG 3g.40gb Device 1: (UUID: MIG-c)" "GPU 1: H100 (UUID: GPU-d)"'
    assert_equal "$(after kit/gpus.sh 'nvidia-smi -L | device_uuids')" MIG-b,MIG-c,GPU-d
    assert_equal "$(after kit/gpus.sh 'promised_devices "CPUs=2 Gres=gpu:h100:1,gpu:3g.40gb:2 Features=a"')" 3
    assert_equal "$(after kit/gpus.sh 'promised_devices "CPUs=2 Features=a"')" 0
    assert_equal "$(STAND_IN_CUDA=gpus=1 after kit/gpus.sh 'try_gpus 3')" 'CUDA works on 3 GPUs'
}

@test "CUDA leaves the GPUs alone until their slices have been made" {
    mkdir slurmd
    echo '3g.40gb:0:0 3g.40gb:0:1' >slurmd/slices
    stand_in nvidia-smi 'echo "GPU 0: H100 (UUID: GPU-a)"'
    stand_in python3 ': >tried'
    refute after kit/gpus.sh 'STATE=.; await_gpus 0 2'
    assert_equal "$(<fault)" 'It has 1 of 2 GPUs and MIG slices'
    [[ ! -e tried ]]
    stand_in nvidia-smi 'printf "%s\n" "GPU 0: H100 (UUID: GPU-a)" "  MIG 3g.40gb Device "{0,1}": (UUID: MIG-b)"'
    after kit/gpus.sh 'STATE=.; await_gpus 0 2'
    [[ -e tried ]]
}

@test "the details are read each time only while they show a fault" {
    stand_in nvidia-smi 'echo "${1%%=*}"'
    asks() { after probes/node.sh "details_due=60 details=\$'$1\n'; report_query a" | grep -c -- --query; }
    assert_equal "$(asks 'remap 0:0:0, No, Yes') $(asks 'fabric 0:0:0, Enabled, In Progress, N/A')" '3 3'
    assert_equal "$(asks 'remap 0:0:0, Yes, No') $(asks 'fabric 0:0:0, Disabled, In Progress, N/A')" '1 1'
}

@test "a burst of harmless XIDs hides no fault, whether dmesg pads its time or not" {
    local start
    for start in 12 123456; do
        stand_in dmesg 'line() { printf "[%5d.%06d] %s\n" '$start' $((++count)) "$1"; }
            gpu="NVRM: Xid (PCI:0000:3b:00):" switch="nvidia-nvswitch0: SXid (PCI:0000:05:00.0):"
            line "$gpu 48, pid=1, name=a, An uncorrectable double bit error"
            line "$gpu 149, NETIR_LINK_EVT Fatal XC0 i0 Link 08"
            line "$switch 20034, Fatal, Link 30 LTSSM Fault Up"
            for _ in {1..300}; do
                line "$gpu 45, pid=1, name=a, Ch 00000008"
                line "$gpu 149, NETIR_BER_EVENT Nonfatal XC0 i0 Link 08"
                line "$switch 20034, Severity 1 Engine instance 30 Sub-engine instance 00"
                line "$switch 20034, Non-fatal, Link 30"
            done'
        assert_equal "$(after probes/node.sh report_xids | grep -oE '[0-9]+, [^ ]+' | sort | uniq -c | xargs)" \
            '5 149, NETIR_BER_EVENT 1 149, NETIR_LINK_EVT 1 20034, Fatal, 5 20034, Non-fatal, 5 45, pid=1, 1 48, pid=1,'
    done
}

@test "a slow nvidia-smi is heard in a later answer, and its details are kept" {
    stand_in nvidia-smi 'echo >>calls; until [[ -e go ]]; do sleep 0.02; done; echo "${1%%=*}"'
    assert_equal "$(after probes/node.sh 'WAIT_SECONDS=0.1; report_query a; report_query a
        WAIT_SECONDS=20; : >go; report_query a; report_query a' | xargs)" \
        "smi-slow smi-slow$(printf ' smi --query-gpu remap --query-remapped-rows fabric --query-gpu%.0s' 1 2)"
    assert_equal "$(wc -l <calls)" 4
}

@test "nvidia-smi hangs once it passes its limit, which is shorter in persistence mode" {
    stand_in nvidia-smi 'exec sleep 60'
    assert_equal "$(after probes/node.sh 'SMI_SECONDS=1; report_query a' | xargs)" 'smi-hangs 1'
    hang='SMI_SECONDS=2 PERSISTENT_SMI_SECONDS=0 WAIT_SECONDS=0.1; report_query a'
    assert_equal "$(after probes/node.sh "details='fabric 0:0:0, Enabled'; $hang")" 'smi-hangs 0'
    assert_equal "$(after probes/node.sh "details='fabric 0:0:0, Disabled'; $hang")" smi-slow
}
