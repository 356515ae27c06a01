#!/bin/bash
# Returns once the services of the controller or the login node are back.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/slurmctld.sh
. kit/slurmctld.sh
# shellcheck source=../kit/volumes.sh
. kit/volumes.sh

has_firewall() {
    nft list table inet drover &>/dev/null
}

# The boot's own script starts them, once the firewall stands.
wait_until 300 has_firewall || die "Its boot has not set up the firewall. See $LOGS/boot.log"
if [[ -e $STATE/enabled/slurmctld ]]; then
    wait_until 5 is_listening 6817 || supervisor_start mariadb slurmdbd slurmctld
    service_await slurmdbd 180 is_listening 6819
    service_await slurmctld 180 controller_is_open
fi
service_await munge 60 test -S /run/munge/munge.socket.2
wait_until 120 volumes_are_mounted || die "The volume at $missing is not mounted"
