#!/bin/bash
# What every node needs: the kit, names, the firewall and munge. The controller's accounting starts here too, as it
# takes longest. Lines of the form "name: value" are read by the console.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/mpi.sh
. kit/mpi.sh
# shellcheck source=../kit/release.sh
. kit/release.sh

report_gpus() {
    local banner nccl
    banner=$(nvidia_smi 2>/dev/null) || return 0
    [[ ! $banner =~ Driver\ Version:\ ([0-9.]+) ]] || echo "driver: ${BASH_REMATCH[1]}"
    [[ ! $banner =~ CUDA\ Version:\ ([0-9.]+) ]] || echo "cuda: ${BASH_REMATCH[1]}"
    nccl=$(dpkg-query -W -f '${Version}' libnccl2 2>/dev/null) || return 0
    [[ ! $nccl =~ ^[0-9.]+ ]] || echo "nccl: ${BASH_REMATCH[0]}"
}

programs=(munged nft ss logrotate)
[[ ! -e is-controller ]] || programs+=(slurmctld)
[[ ! -e is-worker ]] || programs+=(slurmd)
for program in "${programs[@]}"; do
    command -v "$program" >/dev/null || die "$program is not installed"
done
install_kit
# As slices.sh would leave them, so that slices which turn up later are noticed.
[[ ! -e is-unsliced ]] || { mkdir -p "$STATE/slurmd" && : >>"$STATE/slurmd/slices" && : >>"$STATE/slurmd/minors"; }
secure_network
[[ -x $STATE/boot ]] || ln -sf kit/boot.sh "$STATE/boot"
service_put munge munge.key "$STATE/munge/munge.key" 400 munge
services=(munge logrotate orphans)
[[ ! -e is-worker ]] || services+=(health)
if [[ -e is-controller ]]; then
    service_put mariadb mariadb.cnf "$STATE/mariadb.cnf"
    service_put slurmdbd slurmdbd.conf /etc/slurm/slurmdbd.conf 600 slurm
    services=(mariadb slurmdbd "${services[@]}")
fi
service_ensure "${services[@]}"

echo "hostname: ${HOSTNAME%%.*}"
report_slurm
let_mpi_leave_loopback
report_mpi
if [[ -e is-worker && ! -e is-simulated ]]; then
    hardware=$(slurmd -C)
    hardware=${hardware%%$'\n'*}
    # Some is left for the system. Slurm would also drain a node whose next kernel leaves it a little less.
    [[ ! $hardware =~ RealMemory=([0-9]+) ]] || hardware=${hardware/"${BASH_REMATCH[0]}"/RealMemory=$((BASH_REMATCH[1] * 98 / 100))}
    echo "hardware: $hardware"
    report_gpus
fi
service_await munge 20 test -S /run/munge/munge.socket.2
