#!/bin/bash
# Puts the image's example in VOLUME/examples. A file of that name stays as it is, since somebody may have changed it.
# The line "example: PATH" tells the console that there is one.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/squash.sh
. kit/squash.sh

name=$(<name) work=$PWD draft=.draft-$SRANDOM
if ! enter_roots_folder "$(<volume)" examples; then
    echo "The example is left out"
    exit
fi
if [[ ! -e $name && ! -L $name ]]; then
    { cp "$work/example" "$draft" && sync "$draft" && mv --no-clobber --no-target-directory "$draft" "$name"; } || true
    rm -f "$draft"
fi
[[ ! -f $name ]] || echo "example: $PWD/$name"
