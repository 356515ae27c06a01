#!/bin/bash
# Starts slurmd, which fetches its configuration from the controller and registers there.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/gpus.sh
. kit/gpus.sh
# shellcheck source=../kit/modules.sh
. kit/modules.sh
# shellcheck source=../kit/containers/plugin.sh
. kit/containers/plugin.sh

[[ ! -d plugin ]] || plugin_switch_on || die "The plugin for containers does not load"
if [[ ! -e $STATE/enabled/slurmd ]]; then
    cp -r slurmd "$STATE/"
else
    for file in slurmd/*; do
        service_put slurmd "$file" "$STATE/$file"
    done
    # On a retry the controller may have forgotten a new worker, which has no job to lose.
    [[ ! -e is-new ]] || : >"$STATE/outdated/slurmd"
    # It fetches its configuration only when it starts.
    [[ -e /run/slurm/conf/slurm.conf ]] || : >"$STATE/outdated/slurmd"
fi
service_ensure slurmd
set_up_modules true
await_slurmd
