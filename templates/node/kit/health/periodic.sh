#!/bin/bash
# Slurm's HealthCheckProgram. slurmd also runs it at its start, and registers only afterwards, so it never waits long.
# shellcheck source=rounds.sh
. "${0%/*}/rounds.sh"

! is_ready || give_time 3 full_round
exit 0
