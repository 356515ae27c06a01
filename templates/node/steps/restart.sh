#!/bin/bash
# Restarts the services in the file `services`, which lists each before those that it needs. Jobs and sessions are
# processes of their own, and go on.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/gpus.sh
. kit/gpus.sh
# shellcheck source=../kit/slurmctld.sh
. kit/slurmctld.sh

restart_sshd() {
    if [[ -d /run/systemd/system ]]; then
        sshd -t || die "sshd refuses its configuration, so it was left running"
        systemctl try-restart ssh.service
    else
        s6-svc -r -wr -T 30000 /run/service/sshd
        wait_until 30 is_listening 22 || die "sshd does not listen"
    fi
    echo "Restarted sshd"
}

require_room
install_kit
read -ra services <./services
[[ " ${services[*]} " != *' slurmctld '* ]] || take_stock
for name in "${services[@]}"; do
    supervisor_stop "$name"
done
service_ensure "${services[@]}"
service_await munge 20 test -S /run/munge/munge.socket.2
for name in "${services[@]}"; do
    case $name in
    slurmd) await_slurmd ;;
    slurmdbd) service_await slurmdbd 120 is_listening 6819 ;;
    slurmctld) service_await slurmctld 180 controller_is_open ;;
    esac
    echo "Restarted $name"
done
[[ ! -e sshd ]] || restart_sshd
