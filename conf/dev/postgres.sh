# shellcheck shell=bash disable=SC2154 # `home` and `runtime` are from home.sh
# A private Postgres below the home, reached only through a socket in the private runtime folder.
#
# Postgres refuses to run as root, and the user `postgres` cannot pass through a folder such as /root. So it gets its
# two folders as open descriptors and names them through /proc, which needs no right to their parents.

postgres_user=()
((EUID != 0)) || postgres_user=(--reuid postgres --regid postgres --clear-groups)

postgres_connection() {
    echo "host=$runtime/postgres port=5432 user=drover dbname=drover"
}

# The version that made the data, or else the newest.
postgres_programs() {
    local version
    version=$(cat "$home/postgres/data/PG_VERSION" 2>/dev/null) ||
        version=$(printf '%s\n' /usr/lib/postgresql/*/bin/initdb | cut -d / -f 5 | sort -n | tail -n 1)
    [[ -x /usr/lib/postgresql/$version/bin/postgres ]] ||
        die "The data in $home/postgres needs Postgres $version: install the package postgresql-$version."
    echo "/usr/lib/postgresql/$version/bin"
}

# Under another name until it is whole, so that an interrupted first start leaves no half of a database.
postgres_create() {
    local as_owner=(setpriv "${postgres_user[@]}" -- env --chdir / LC_ALL=C)
    rm -rf "$home/postgres/new"
    "${as_owner[@]}" "$1/initdb" --pgdata /proc/self/fd/7/new --username drover --auth trust --encoding UTF8 \
        --locale C.UTF-8 --no-instructions ${DROVER_THROWAWAY:+--no-sync} &&
        "${as_owner[@]}" "$1/postgres" --single -D /proc/self/fd/7/new ${DROVER_THROWAWAY:+-F} postgres \
            <<<'create database drover' &&
        mv "$home/postgres/new" "$home/postgres/data"
}

postgres_launch() {
    [[ -d $home/postgres/data ]] || postgres_create "$1" || return
    # The caller has made sure that no earlier server is left, and a stale id here may be some other process's by now.
    rm -f "$home/postgres/data/postmaster.pid" "$runtime/postgres/.s.PGSQL.5432.lock"
    service_start postgres INT "${postgres_user[@]}" -- env --chdir / LC_ALL=C "$1/postgres" -D /proc/self/fd/7/data \
        -k /proc/self/fd/8 -p 5432 -c listen_addresses= -c timezone=UTC -c log_timezone=UTC -c jit=off \
        -c max_connections=200 ${DROVER_THROWAWAY:+-F}
}

postgres_start() {
    local programs log=$home/logs/postgres.log
    programs=$(postgres_programs) || exit
    mkdir -p "$home/postgres" "$runtime/postgres"
    ((EUID != 0)) || chown postgres: "$home/postgres" "$runtime/postgres"
    if ! postgres_launch "$programs" 7<"$home/postgres" 8<"$runtime/postgres" >>"$log" 2>&1 ||
        ! service_await postgres "$programs/pg_isready" --quiet --dbname "$(postgres_connection)"; then
        die "Postgres did not start. The end of $log:"$'\n'"$(tail "$log")"
    fi
}
