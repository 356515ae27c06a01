#!/bin/bash
# Takes the test job's place where no worker is new, and all may be busy.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/mpi.sh
. kit/mpi.sh

require_srun
