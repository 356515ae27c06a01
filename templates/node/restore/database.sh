# shellcheck shell=bash
# The accounting database, on the controller.

database() {
    setpriv --reuid slurm --regid slurm --init-groups mariadb --no-defaults --skip-ssl --user=slurm \
        --socket=/run/drover-mariadb/socket --batch --skip-column-names "$@"
}

query() {
    database slurm_acct_db <<<"$1"
}

# Quoted for a statement.
job_table() {
    echo "\`$(sed -n 's/^ClusterName=//p' /etc/slurm/slurm.conf | tr '[:upper:]' '[:lower:]')_job_table\`"
}
