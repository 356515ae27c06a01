#!/bin/bash
# A server of Slurm's own, reached only through a socket, apart from any other MariaDB on the machine.
# shellcheck source=../common.sh
. /var/lib/drover/kit/common.sh
# shellcheck source=../innodb.sh
. /var/lib/drover/kit/innodb.sh
log_as mariadb

# make_innodb FOLDER: InnoDB's files, made by a server that ends at once, and so writes them out.
make_innodb() {
    mariadbd --defaults-file="$STATE/mariadb.cnf" --datadir="$STATE/$1" --bootstrap </dev/null
}

make_draft() {
    rm -rf --one-file-system mariadb.new
    install -d -m 700 -o slurm -g slurm mariadb.new
}

# mariadb-install-db takes 3 s, for help texts, the sys schema and a flush after each table. This makes only the system
# tables, flushes once, and puts them in place when they are whole.
make_database() {
    local schema=(/usr/share/m{ariadb,ysql}/m*_system_tables.sql)
    ((${#schema[@]})) || die "MariaDB's system tables are not installed"
    make_draft
    cat kit/accounting.sql "${schema[0]}" "${schema[0]%.sql}_data.sql" |
        mariadbd --no-defaults --user=slurm --datadir="$STATE/mariadb.new" --bootstrap --skip-innodb \
            --skip-ssl --default-storage-engine=aria --debug-no-sync
    make_innodb mariadb.new
    sync mariadb.new mariadb.new/* mariadb.new/*/*
    mv mariadb.new mariadb
    sync .
}

# Without the headers there has been no checkpoint, so the redo log still has every change since the database was made,
# the headers' own too. Those of an empty database get InnoDB past its check, and it then recovers them all.
lend_headers() {
    local file
    echo "InnoDB's headers were never written. Recovering the database from its redo log"
    make_draft
    make_innodb mariadb.new
    for file in $(innodb_files_without_header); do
        dd if="mariadb.new/$file" of="mariadb/$file" bs="$INNODB_PAGE_BYTES" count=1 conv=notrunc,fsync status=none
    done
    rm -r --one-file-system mariadb.new
}

install -d -m 700 -o slurm -g slurm /run/drover-mariadb
[[ -d mariadb ]] || make_database
# MariaDB refuses one that a crash left blank. It is for transactions across engines, of which Slurm has none.
rm -f mariadb/tc.log
[[ ! $(innodb_files_without_header) ]] || lend_headers
exec mariadbd --defaults-file="$STATE/mariadb.cnf"
