#!/bin/bash
# Returns a worker to service, where its reason begins with `lifts`.
# shellcheck source=../kit/drain.sh
. kit/drain.sh

resume "$(<node)" "$(<lifts)"
