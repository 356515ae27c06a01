#!/bin/sh
# Process 1 of a local node, at every boot: init.sh NAME CONSOLE_KEY 'GPUS MIB MODEL'
# A failure here does not end the boot: a node with a damaged or full disk is mended over SSH.
name=$1 console_key=$2 gpus=$3

mkdir -p /etc/ssh/drover/console_keys /etc/ssh/sshd_config.d /run/sshd
mkdir -m 1777 /run/lock
echo "$name" >/etc/hostname
[ -s /etc/hosts ] || echo '127.0.0.1 localhost' >/etc/hosts
# Slurm's daemons look up the name of the address that they listen on, and would wait for a silent resolver.
grep -q '^0\.0\.0\.0' /etc/hosts || printf '\n0.0.0.0 0.0.0.0\n' >>/etc/hosts
[ -e /etc/resolv.conf ] || true >/etc/resolv.conf
echo "$console_key" >/etc/ssh/drover/console_keys/root
echo 'Include /run/local/sshd.conf' >/etc/ssh/sshd_config.d/90-local-node.conf
if [ -e /dev/nvidia0 ]; then
    printf '%s\n' "$gpus" >/run/local/gpu/shape
    ln -sf /run/local/gpu/bin/* /usr/local/bin/
fi

exec s6-svscan /run/service
