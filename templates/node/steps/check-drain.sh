#!/bin/bash
# Drains the workers of `drains`, which has a line "NODE REASON" for each, and resumes those of `passed` that a check
# had drained. The console reads the line "drained: ...".
# shellcheck source=../kit/drain.sh
. kit/drain.sh

ours=$(<beginning) drained=''
lift passed "$ours"
while read -r name reason; do
    [[ $name && -v reasons[$name] ]] || continue
    refusal=$(drain "$name" "$reason" "$ours")
    [[ $refusal ]] && echo "$refusal" || drained+=" $name"
done <drains
echo "drained:$drained"
