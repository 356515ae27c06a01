#!/bin/bash
# Starts slurmd, which fetches its configuration from the controller and registers there.
# shellcheck source=../kit/service.sh
. kit/service.sh

command -v slurmd >/dev/null || die "slurmd is not installed"
if [[ ! -e $STATE/enabled/slurmd ]]; then
    cp -r slurmd "$STATE/"
else
    for file in slurmd/*; do
        service_put slurmd "$file" "$STATE/$file"
    done
fi
service_ensure slurmd
service_await slurmd 60 is_listening 6818
