#!/bin/bash
# Lets the jobs in `strays` run on, although the new controller does not know them. See kit/strays.sh.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/strays.sh
. kit/strays.sh

while read -r job; do
    [[ ! $job =~ ^[0-9]+$ ]] || hide_stray "$job"
done <strays
install_kit
# It tends them, and may be resting for minutes.
: >"$STATE/outdated/orphans"
service_ensure orphans
