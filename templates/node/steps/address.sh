#!/bin/bash
# Succeeds once this node's own sshd answers at an address. It changes nothing.
# shellcheck source=../kit/common.sh
. kit/common.sh

answers() {
    [[ $(ssh-keyscan -T 3 -p "$(<port)" "$(<address)" 2>/dev/null) == *"$(<host-key)"* ]]
}

wait_until "$(<patience)" answers
