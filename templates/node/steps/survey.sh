#!/bin/bash
# Says what a node is now, for a console that was restored from a backup. It changes nothing. The console reads the
# lines, which have the form "name: value".
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/accounts.sh
. kit/accounts.sh

# A member's own group has their name, and is left out.
list_made() {
    local file
    for file in "$MADE/$1"/*; do
        [[ -f $file && ($1 == users || ! -e $MADE/users/${file##*/}) ]] || continue
        printf '%s=%s ' "${file##*/}" "$(<"$file")"
    done
}

echo "cluster: $(cat "$STATE/cluster" 2>/dev/null || echo none)"
echo "fence: $(cat "$STATE/fence" 2>/dev/null || echo 0)"
[[ -e is-controller && -e $STATE/enabled/slurmctld ]] || exit 0
echo "users: $(list_made users)"
echo "groups: $(list_made groups)"
# Local nodes may still be booting.
wait_until 90 sinfo --all --noheader --Node --format %N >workers 2>complaint || die "$(tail -n 1 complaint)"
echo "workers: $(sort -uV workers | xargs)"
