#include "model/clusters/mpi.h"

#include "db/db.h"

bool mpi_record(Context *ctx, Id node_id, bool loads_pmix, bool has_mpirun) {
    return db_run(ctx, "update nodes set loads_pmix = $2, has_mpirun = $3 where id = $1",
                  PARAMS(DB_INT(node_id), DB_BOOL(loads_pmix), DB_BOOL(has_mpirun)));
}

MpiLaunch mpi_launch_of(Context *ctx, Id cluster_id) {
    Row row;
    if (!db_find(ctx,
                 "select bool_and(n.loads_pmix) as pmix, bool_or(n.has_mpirun) as mpirun,"
                 " bool_and(n.loads_pmix is not null) as all_asked"
                 " from nodes n join clusters c on c.id = n.cluster_id"
                 " where c.id = $1 and n.removal is null and n.hostname is not null"
                 " and (not n.is_worker or n.joined_at is not null or c.status <> 'running')"
                 " having count(n.loads_pmix) > 0",
                 PARAMS(DB_INT(cluster_id)), &row))
        return MPI_UNKNOWN;
    if (!row_bool(row, "pmix"))
        return row_bool(row, "mpirun") ? MPI_BY_MPIRUN : MPI_NONE;
    if (!row_bool(row, "all_asked"))
        return MPI_UNKNOWN;
    return row_bool(row, "mpirun") ? MPI_BY_SRUN : MPI_ON_REQUEST;
}

bool mpi_defaults_to_pmix(MpiLaunch launch, const Image *image) {
    return launch == MPI_BY_SRUN || (launch == MPI_UNKNOWN && text_list_has(image->packages, "openmpi-bin"));
}

TextList mpi_workers_still_with_pmix(Context *ctx, Id cluster_id) {
    return db_texts(ctx,
                    "select n.name from nodes n join images i on i.id = n.old_image_id"
                    " where n.cluster_id = $1 and n.is_worker and n.removal is null"
                    " and coalesce(n.loads_pmix and n.has_mpirun, 'openmpi-bin' = any(i.packages)) order by n.id",
                    PARAMS(DB_INT(cluster_id)));
}

const char *mpi_launch_name(MpiLaunch launch) {
    static const char *const NAMES[] = {
        [MPI_NONE] = "none", [MPI_ON_REQUEST] = "on-request", [MPI_BY_MPIRUN] = "mpirun", [MPI_BY_SRUN] = "srun"};
    return NAMES[launch];
}
