# What every bats file loads. docs/dev/development.md shows a whole file.

# Also where a bench or bats itself runs the file: nodes' traffic stays on this machine.
export DROVER_LOCAL_OUTBOUND=${DROVER_LOCAL_OUTBOUND:-off}

# shellcheck source=../../conf/dev/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../conf/dev/common.sh"
# shellcheck source=assert.bash
. "$checkout/tests/support/assert.bash"
# shellcheck source=console.bash
. "$checkout/tests/support/console.bash"
# shellcheck source=request.bash
. "$checkout/tests/support/request.bash"
# shellcheck source=cluster.bash
. "$checkout/tests/support/cluster.bash"
# shellcheck source=gpus.bash
. "$checkout/tests/support/gpus.bash"
