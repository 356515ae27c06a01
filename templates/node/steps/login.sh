#!/bin/bash
# Gives the login node root's keys, its banner, modules and what Slurm's commands need.
# shellcheck source=../kit/member-ssh.sh
. kit/member-ssh.sh
# shellcheck source=../kit/modules.sh
. kit/modules.sh

# On a node that is the controller too, the next step must see for itself whether slurm.conf changes.
[[ -e is-controller ]] || put_plugin_script cli_filter.lua
[[ -e is-controller ]] || put slurm.conf /etc/slurm/slurm.conf
[[ -e is-controller ]] || put topology.conf /etc/slurm/topology.conf
put banner "$BANNER_FILE"
set_up_modules make_module_folder
umask 077
[[ -d /root/.ssh ]] || mkdir /root/.ssh
put_block authorized_keys /root/.ssh/authorized_keys
