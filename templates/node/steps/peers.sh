#!/bin/bash
# Tells a node which others its cluster has now.
# shellcheck source=../kit/member-ssh.sh
. kit/member-ssh.sh

secure_network
[[ ! -e $SSH_CLIENT_FILE ]] || trust_nodes
