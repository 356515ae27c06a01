#!/bin/bash
# Says, for each partition and reservation that names workers, which: "partition NAME WORKER...". It changes nothing.
# shellcheck source=../kit/workers.sh
. kit/workers.sh

records=$(records_of partitions && records_of reservations) || no_answer
while read -r record; do
    [[ $record ]] || continue
    ! follows_its_nodes "$record" || continue
    [[ $record == PartitionName=* ]] && kind=partition || kind=reservation
    name=${record%% *}
    setting_in "$record" Nodes
    echo "$kind ${name#*=} $(names_in "$value" | xargs)"
done <<<"$records"
