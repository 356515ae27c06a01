#!/bin/bash
# On a local controller: puts its state, logs and configuration on one small tmpfs, until it next boots.
set -euo pipefail
folders=(/var/lib/drover /var/log/drover /etc/slurm)
services=(slurmctld slurmdbd mariadb)

for name in "${services[@]}"; do
    s6-svc -d -wD "/run/service/drover-$name"
done
mkdir -p /mnt/small
mount -t tmpfs -o "size=$(($(du --summarize --block-size=1M /var/lib/drover | cut -f 1) + 32))m" small /mnt/small
for folder in "${folders[@]}"; do
    cp --archive --parents "$folder" /mnt/small
    mount --bind "/mnt/small$folder" "$folder"
done
for name in "${services[@]}"; do
    s6-svc -u "/run/service/drover-$name"
done
