#!/bin/bash
# Tells the console which further packages the node lacks.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=lacking.sh
. lacking.sh

lacking=$(print_lacking)
echo "${lacking:+lacking: }${lacking:-It has all of the further packages}"
