#!/bin/bash
# A newer slurmdbd converts the database before it listens, which can take long.
# shellcheck source=../kit/service.sh
. kit/service.sh

service_await mariadb 120 test -S /run/drover-mariadb/socket
# Debian's package does this only for its own data folder. Slurm's tables do not depend on it.
setpriv --reuid slurm --regid slurm --init-groups mariadb-upgrade --no-defaults --skip-ssl --user=slurm \
    --socket=/run/drover-mariadb/socket --upgrade-system-tables >said 2>&1 ||
    echo "MariaDB's system tables were not upgraded: $(tail -n 3 said)"
service_await slurmdbd "$(<patience)" is_listening 6819
slurmdbd -V
