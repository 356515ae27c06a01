#include "pages/containers/runtimes.h"

#include "http/page.h"
#include "model/containers/container_runtime.h"

void runtimes_add(Request *request, View *view) {
    const Cluster *cluster = request->cluster;
    ContainerRuntimes found = container_runtimes(request->ctx, cluster->id);
    View *runtimes = view_child(view, "runtimes");
    view_set(runtimes, "url", cluster_url(request->arena, request->project, cluster, "/containers"));
    view_set_flag(runtimes, "known", found.known);
    view_set(runtimes, "crun", found.crun);
    view_set(runtimes, "enroot", found.has_pyxis ? found.enroot : NULL);
    view_set_flag(runtimes, "needs_toolkit", container_needs_toolkit(request->ctx, cluster));
    view_set_flag(runtimes, "has_toolkit", found.has_toolkit);
    view_set_texts(runtimes, "warnings", container_runtime_warnings(request->ctx, cluster, &found));
}
