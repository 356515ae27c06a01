#!/bin/bash
# Slurm's Prolog. It fails only on purpose, never because the checks do: Slurm would drain the worker and hold the job.
BARRED=75
(
    # shellcheck source=rounds.sh
    . "${0%/*}/rounds.sh"
    # shellcheck source=../containers/plugin.sh
    . "${0%/*}/../containers/plugin.sh"
    plugin_mend || { bar_for_plugin; exit "$BARRED"; }
    ! bars_job || exit "$BARRED"
)
(($? != BARRED)) || exit
(
    # shellcheck source=../scratch/folders.sh
    . "${0%/*}/../scratch/folders.sh"
    make_scratch
)
exit 0
