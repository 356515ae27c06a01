#!/bin/bash
# Keeps one of the image's .deb files until install.sh runs.
# shellcheck source=../kit/common.sh
. kit/common.sh

put package.deb "$STATE/debs/$(<name)"
