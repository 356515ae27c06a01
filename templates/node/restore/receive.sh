#!/bin/bash
# Keeps some chunks of the copy until unpack.sh. Without any, it says whether this controller still needs the copy.
# shellcheck source=../kit/restoring.sh
. kit/restoring.sh

if [[ -e $RESTORED || -e $STATE/enabled/slurmctld && ! -e $RESTORING ]]; then
    echo 'restored: yes'
    exit
fi
install -d -m 700 "$RESTORE" "$RESTORE/chunks"
[[ ! -d chunks ]] || cp -t "$RESTORE/chunks" chunks/*
