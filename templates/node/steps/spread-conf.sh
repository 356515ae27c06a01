#!/bin/bash
# Has the controller send its slurm.conf to the workers.
# shellcheck source=../kit/slurmctld.sh
. kit/slurmctld.sh

take_stock
: >"$STATE/outdated/configuration"
reconfigure_if_owed "$SLURM_CONF_FILE" || die "slurmctld did not take its configuration"
wait_until 60 controller_answers || no_answer
