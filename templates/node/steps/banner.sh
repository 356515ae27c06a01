#!/bin/bash
# What the login node shows at an interactive login.
# shellcheck source=../kit/member-ssh.sh
. kit/member-ssh.sh

put banner "$BANNER_FILE"
