#!/bin/bash
# A server of Slurm's own, reached only through a socket, apart from any other MariaDB on the machine.
# shellcheck source=../common.sh
. /var/lib/drover/kit/common.sh
log_as mariadb

# mariadb-install-db takes 3 s, for help texts, the sys schema and a flush after each table. This makes only the system
# tables, flushes once, and puts them in place when they are whole.
make_database() {
    local schema=(/usr/share/m{ariadb,ysql}/m*_system_tables.sql)
    ((${#schema[@]})) || die "MariaDB's system tables are not installed"
    rm -rf --one-file-system mariadb.new
    install -d -m 700 -o slurm -g slurm mariadb.new
    cat kit/accounting.sql "${schema[0]}" "${schema[0]%.sql}_data.sql" |
        mariadbd --no-defaults --user=slurm --datadir="$STATE/mariadb.new" --bootstrap --skip-innodb \
            --skip-ssl --default-storage-engine=aria --debug-no-sync
    sync mariadb.new mariadb.new/* mariadb.new/*/*
    mv mariadb.new mariadb
}

[[ -d mariadb ]] || make_database
install -d -m 700 -o slurm -g slurm /run/drover-mariadb
exec mariadbd --defaults-file="$STATE/mariadb.cnf"
