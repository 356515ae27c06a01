# What this suite loads. docs/dev/test-machines.md describes it.

# shellcheck source=../../machines/support/all.bash
. "$(dirname "${BASH_SOURCE[0]}")/../../machines/support/all.bash"
# shellcheck source=../../support/members.bash
. "$checkout/tests/support/members.bash"
# shellcheck source=qemu.bash
. "$checkout/tests/vms/support/qemu.bash"
# shellcheck source=site.bash
. "$checkout/tests/vms/support/site.bash"
