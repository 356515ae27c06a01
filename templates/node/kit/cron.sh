# shellcheck shell=bash
# On the controller. A scrontab entry is one job that is requeued for ever, and that Slurm lets nobody hold or change.
# shellcheck source=slurm.sh
. "${BASH_SOURCE[0]%/*}/slurm.sh"

# Prints their ids. A job's name can forge a line of the whole list, so each is then asked about alone.
list_cron_jobs() {
    local id tables=("$STATE"/slurmctld/crontab/crontab.*)
    ((${#tables[@]})) || return 0
    scontrol --all --oneliner show jobs | sed -nE 's/^JobId=([0-9]+) .* CronJob=Yes .*/\1/p' | sort -u | while read -r id; do
        [[ $(scontrol show job "$id") != *$'\n   CronJob=Yes '* ]] || echo "$id"
    done
}
