#!/bin/sh
# The kernel log of a node with simulated GPUs. The real one is the host's, which nodes must not see.
[ ! -e /run/local/gpu/kernel.log ] || cat /run/local/gpu/kernel.log
