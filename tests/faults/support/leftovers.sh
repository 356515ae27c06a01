#!/bin/sh
# On a node: prints what an interrupted step has left there.
find /run -maxdepth 1 -name 'drover-step.*' -exec test -e {}/fence ';' -print
find /etc /var/lib/drover -xdev -name '*.drover-new'
flock --nonblock /run/drover.lock true || echo 'a script that holds the lock'
for daemon in munged mariadbd slurmdbd slurmctld slurmd; do
    pids=$(pgrep --delimiter , --exact "$daemon(-wlm)?") || continue
    # A daemon's own forks have its name.
    count=$(ps -o ppid= -p "$pids" | grep -cvwE "$(echo "$pids" | tr , '|')")
    [ "$count" -le 1 ] || echo "$count of $daemon"
done
