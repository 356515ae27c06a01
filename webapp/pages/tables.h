// The route table that each page, tab and dialog exports. routes.c lists them.
#pragma once

#include "http/route.h"

#define PROJECT_PATH "/projects/{project}"
#define CLUSTER_PATH PROJECT_PATH "/clusters/{cluster}"

extern const Route home_routes[];
extern const Route sign_in_routes[];
extern const Route set_password_routes[];

extern const Route ssh_key_list_routes[];
extern const Route ssh_key_add_routes[];
extern const Route ssh_key_delete_routes[];

extern const Route cluster_list_routes[];
extern const Route create_form_routes[];

extern const Route details_tab_routes[];
extern const Route activity_routes[];
extern const Route activity_cancel_routes[];

extern const Route action_menu_routes[];
extern const Route connect_routes[];
extern const Route retry_routes[];
extern const Route terminate_routes[];
extern const Route delete_routes[];
