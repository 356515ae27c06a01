# What every file of the fault suite loads. docs/operator/reliability.md describes the suite.

# shellcheck source=../../machines/support/all.bash
. "$(dirname "${BASH_SOURCE[0]}")/../../machines/support/all.bash"
# shellcheck source=../../support/changes.bash
. "$checkout/tests/support/changes.bash"
# shellcheck source=hosts.bash
. "$checkout/tests/faults/support/hosts.bash"
# shellcheck source=stops.bash
. "$checkout/tests/faults/support/stops.bash"
# shellcheck source=subject.bash
. "$checkout/tests/faults/support/subject.bash"
# shellcheck source=scenarios.bash
. "$checkout/tests/faults/support/scenarios.bash"
# shellcheck source=mishaps.bash
. "$checkout/tests/faults/support/mishaps.bash"
# shellcheck source=repairs.bash
. "$checkout/tests/faults/support/repairs.bash"
