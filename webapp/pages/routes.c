#include "pages/routes.h"

#include "pages/tables.h"

const Route *const page_tables[] = {
    home_routes,
    sign_in_routes,
    set_password_routes,

    ssh_key_list_routes,
    ssh_key_add_routes,
    ssh_key_delete_routes,

    cluster_list_routes,
    create_form_routes,

    details_tab_routes,
    activity_routes,
    activity_cancel_routes,

    action_menu_routes,
    connect_routes,
    retry_routes,
    terminate_routes,
    delete_routes,

    NULL,
};
