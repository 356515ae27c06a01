#include "web/containers/routes.h"

#include "web/containers/fields.h"

const Route CONTAINERS_ROUTES[] = {
    PAGE(CLUSTER_PATH "/containers", page_show_containers, ACCESS_VIEWER),
    PAGE(CLUSTER_PATH "/containers/new", page_show_cache_form, ACCESS_ADMIN),
    SUBMIT(CLUSTER_PATH "/containers/new", page_cache_image, ACCESS_ADMIN),
    DIALOG(CLUSTER_PATH "/containers/{id}/forget", page_forget_image, ACCESS_ADMIN),

    {"GET", CLUSTER_API "/container-runtimes", call_get_runtimes, ACCESS_VIEWER,
     CALL("getContainerRuntimes", "Read which container runtimes were found on the login node and the workers",
          .tag = "Containers", .answer = &RUNTIMES_ANSWER)},
    {"GET", CLUSTER_API "/containers", call_list_containers, ACCESS_VIEWER,
     CALL("listContainerImages", "List the container images that are cached on the cluster's volumes",
          .form = ANSWER_PAGE, .answer = &CONTAINER_ANSWER)},
    {"POST", CLUSTER_API "/containers", call_cache_image, ACCESS_ADMIN,
     CALL("cacheContainerImage", "Import a container image onto a read-write volume",
          "A repeat with the same name and source fetches nothing.", .body = &CONTAINER_INPUT, .status = 202,
          .form = ANSWER_OPERATION)},
    {"DELETE", CLUSTER_API "/containers/{id}", call_forget_image, ACCESS_ADMIN,
     CALL("forgetContainerImage", "Take a cached image off the list. Its files stay", .status = 204)},
    {0},
};
