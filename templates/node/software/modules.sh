#!/bin/bash
# After a mount or an unmount, on a node that has modules.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/modules.sh
. kit/modules.sh

[[ ! -e $MODULES_PROFILE ]] || set_up_modules true
