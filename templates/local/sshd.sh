#!/bin/sh
# The sshd service of a local node.

# sshd reports on this socket once it listens, which is what a boot waits for.
export NOTIFY_SOCKET=/run/local/ready

# All users arrive from the gateway's address, so one user's failed logins would lock out the rest. Penalties came with
# OpenSSH 9.8, as did sshd-session, and older releases refuse the option.
set -- -D
[ ! -e /usr/lib/openssh/sshd-session ] || set -- "$@" -o PerSourcePenalties=no

# The console shows this log. A node whose disk is full or damaged must still let people in.
log=/var/log/drover/sshd.log
if mkdir -p "${log%/*}" && true >>"$log"; then set -- "$@" -E "$log"; else set -- "$@" -e; fi

exec /usr/sbin/sshd "$@"
