// How MPI programs start on a cluster, going by what its nodes found when they were set up.
#pragma once

#include "model/catalog/image.h"

typedef enum {
    MPI_UNKNOWN, // a node has not been asked yet, and none has said no
    MPI_NONE,
    MPI_ON_REQUEST, // srun --mpi=pmix works, but no MPI is installed
    MPI_BY_MPIRUN,  // Slurm has no PMIx plugin that loads
    MPI_BY_SRUN,
} MpiLaunch;

bool mpi_record(Context *ctx, Id node_id, bool loads_pmix, bool has_mpirun);

// What every node can do. A worker that is being added to a running cluster has no say: if it can do less, it fails
// its test job, and nothing changes under the jobs that run.
MpiLaunch mpi_launch_of(Context *ctx, Id cluster_id);

// Whether that is MpiDefault. Nodes that were set up before they were asked keep what their image's packages gave them.
bool mpi_defaults_to_pmix(MpiLaunch launch, const Image *image);

// During Update Image: the workers that are yet to be changed, and whose jobs were started with PMIx as the default.
TextList mpi_workers_still_with_pmix(Context *ctx, Id cluster_id);

// "none", "on-request", "mpirun" or "srun"; NULL where it is unknown.
const char *mpi_launch_name(MpiLaunch launch);
