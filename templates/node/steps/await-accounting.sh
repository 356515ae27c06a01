#!/bin/bash
# A newer slurmdbd converts the database before it listens, which can take long.
# shellcheck source=../kit/service.sh
. kit/service.sh

service_await mariadb 120 test -S /run/drover-mariadb/socket
service_await slurmdbd "$(<patience)" is_listening 6819
slurmdbd -V
