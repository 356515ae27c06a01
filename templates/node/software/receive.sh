#!/bin/bash
# Keeps a .deb file, or a piece of an archive of them, until it is installed.
# shellcheck source=../kit/common.sh
. kit/common.sh

put package.deb "$STATE/debs/$(<name)"
