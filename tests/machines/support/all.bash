# What every file of this suite loads. docs/dev/test-machines.md describes it.

# shellcheck source=../../support/all.bash
. "$(dirname "${BASH_SOURCE[0]}")/../../support/all.bash"
# shellcheck source=lab.bash
. "$checkout/tests/machines/support/lab.bash"
# shellcheck source=pool.bash
. "$checkout/tests/machines/support/pool.bash"
