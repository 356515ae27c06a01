#!/bin/bash
# For a worker of which the restored controller has no record. slurmd makes one as it starts, and its jobs run on.
# shellcheck source=../kit/service.sh
. kit/service.sh

has_record() {
    SLURM_CONF_SERVER=$(<"$STATE/slurmd/controller") scontrol show node "$(<"$STATE/slurmd/name")" &>/dev/null
}

: >"$STATE/outdated/slurmd"
service_ensure slurmd
service_await slurmd 60 has_record
