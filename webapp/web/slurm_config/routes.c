#include "web/slurm_config/routes.h"

#include "web/slurm_config/fields.h"

const Route SLURM_CONFIG_ROUTES[] = {
    PAGE(PROJECT_PATH "/time-in-words", page_send_time_in_words, ACCESS_ADMIN),
    PAGE(CLUSTER_PATH "/actions/configure", page_show_configure, ACCESS_ADMIN),
    SUBMIT(CLUSTER_PATH "/actions/configure", page_submit_configure, ACCESS_ADMIN, ROUTE_PREVIEWED),
    DIALOG(CLUSTER_PATH "/partitions/{partition}/edit", page_edit_partition, ACCESS_ADMIN, ROUTE_PREVIEWED),
    DIALOG(CLUSTER_PATH "/partitions/{partition}/delete", page_delete_partition, ACCESS_ADMIN, ROUTE_PREVIEWED),
    PAGE(CLUSTER_PATH "/configuration", page_show_config_history, ACCESS_ADMIN),
    PAGE(CLUSTER_PATH "/configuration/versions/{id}", page_show_version, ACCESS_ADMIN),
    DIALOG(CLUSTER_PATH "/configuration/versions/{id}/restore", page_restore_version, ACCESS_ADMIN, ROUTE_PREVIEWED),

    {"POST", CLUSTER_API "/actions/configure", call_configure, ACCESS_ADMIN, ROUTE_PREVIEWED,
     CALL("configureSlurm", "Change the Slurm configuration (admins)",
          "A missing key keeps its value, and empty text removes it. Slurm's own verdict comes with the"
          " operation. 409 where nothing differs, where another version is being applied, and where "
          "`base_version` is no longer in force.",
          .tag = "Slurm configuration", .body = &CONFIGURE_INPUT, .status = 202, .answer = &SLURM_PREVIEW_ANSWER,
          .form = ANSWER_OPERATION)},
    {"GET", CLUSTER_API "/configuration", call_get_configuration, ACCESS_ADMIN,
     CALL("getSlurmConfiguration", "Read the Slurm configuration in force (admins)", .answer = &VERSION_ANSWER)},
    {"GET", CLUSTER_API "/configuration/versions", call_list_versions, ACCESS_ADMIN,
     CALL("listSlurmVersions", "List every version of the Slurm configuration, newest first (admins)",
          .form = ANSWER_PAGE, .answer = &VERSION_IN_BRIEF_ANSWER)},
    {"GET", CLUSTER_API "/configuration/versions/{id}", call_get_version, ACCESS_ADMIN,
     CALL("getSlurmVersion", "Read one version, with what it changed; 0 is the empty one (admins)",
          .answer = &VERSION_ANSWER)},
    {"POST", CLUSTER_API "/configuration/versions/{id}/restore", call_restore_version, ACCESS_ADMIN, ROUTE_PREVIEWED,
     CALL("restoreSlurmVersion", "Apply an earlier version again, as a new one (admins)", .body = &RESTORE_INPUT,
          .status = 202, .answer = &SLURM_PREVIEW_ANSWER, .form = ANSWER_OPERATION)},
    {0},
};
