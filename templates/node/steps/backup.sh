#!/bin/bash
# Saves the controller's state and the accounting database, and keeps the three newest backups.
# shellcheck source=../kit/common.sh
. kit/common.sh

umask 077
backups=$STATE/backups
mkdir -p "$backups"
cd "$backups"
rm -rf --one-file-system partial
mkdir partial
setpriv --reuid slurm --regid slurm --init-groups mariadb-dump --no-defaults --skip-ssl --user=slurm \
    --socket=/run/drover-mariadb/socket --single-transaction --databases slurm_acct_db | gzip >partial/accounting.sql.gz ||
    die "The accounting database could not be saved"
# slurmctld replaces each file whole. Status 1 says only that it did so meanwhile.
tar --create --gzip --file partial/slurmctld.tar.gz --ignore-failed-read --directory "$STATE" slurmctld || (($? == 1)) ||
    die "The controller's state could not be saved"
sync partial/*
name=$(date --utc +%Y%m%dT%H%M%SZ)
mv --no-target-directory partial "$name"
all=([0-9]*Z)
((${#all[@]} <= 3)) || rm -rf --one-file-system "${all[@]:0:${#all[@]}-3}"
echo "Saved in $backups/$name"
