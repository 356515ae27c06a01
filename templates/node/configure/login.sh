#!/bin/bash
# Gives Slurm's commands on the login node this slurm.conf.
# shellcheck source=../kit/common.sh
. kit/common.sh

put_plugin_script cli_filter.lua
put slurm.conf /etc/slurm/slurm.conf
