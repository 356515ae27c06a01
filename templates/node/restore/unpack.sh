#!/bin/bash
# Puts the copy in place on a new controller, on which slurmctld stays stopped. probes/copy.sh made its pieces.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/restoring.sh
. kit/restoring.sh
# shellcheck source=../kit/slurm.sh
. kit/slurm.sh
# shellcheck source=database.sh
. database.sh

piece() {
    awk -v name="$1" -v chunks="$RESTORE/chunks" '$1 == "chunk" && $2 == name { print chunks "/" $3 }' manifest | xargs cat | gunzip
}

unpack_queue() {
    local name
    rm -rf --one-file-system "$STATE/slurmctld"
    install -d -m 700 "$STATE/slurmctld"
    for name in queue $(awk '$2 ~ /^jobs-/ && !seen[$2]++ { print $2 }' manifest); do
        piece "$name" | tar --extract --directory="$STATE/slurmctld" || return
    done
    chown -R slurm: "$STATE/slurmctld"
}

# The configuration stays the copy's, which its partitions and jobs fit, until provisioning brings it up to date. Only
# the controller's own name and address are new. Outside Slurm's folder, no file of the new machine is overwritten.
unpack_settings() {
    local key
    rm -f "$PAUSED"
    piece settings | tar --extract --directory=/ --skip-old-files || return
    piece settings | tar --extract --directory=/ etc/slurm || return
    for key in SlurmctldHost AccountingStorageHost; do
        edit_in_place /etc/slurm/slurm.conf "s/^$key=.*/$(grep -m 1 "^$key=" slurm.conf)/"
    done
}

# Slurm 22.05 numbers its records in the database, and the queue may hold numbers that the copy's records lack.
unpack_accounting() {
    local table highest
    service_await mariadb 120 test -S /run/drover-mariadb/socket
    database --execute='drop database if exists slurm_acct_db; create database slurm_acct_db' || return
    { piece history && piece accounts && piece recent; } | database slurm_acct_db || return
    is_before_24 slurmctld || return 0
    table=$(job_table) && highest=$(query "select coalesce(max(job_db_inx), 0) from $table") &&
        query "alter table $table auto_increment = $((highest + 1000000))"
}

require_room
: >"$RESTORING"
for name in slurmctld slurmdbd; do
    rm -f "$STATE/enabled/$name"
    supervisor_stop "$name"
done
unpack_queue || die "The copy of Slurm's queue could not be unpacked"
unpack_settings || die "The copy of Slurm's settings could not be unpacked"
unpack_accounting || die "The copy of the accounting database could not be loaded"
sync --file-system "$STATE"
service_ensure slurmdbd
# It may have to convert the database to a newer release.
service_await slurmdbd 3000 is_listening 6819
