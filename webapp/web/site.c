#include "web/site.h"

#include "web/access/routes.h"
#include "web/alerts/routes.h"
#include "web/billing/routes.h"
#include "web/catalog/routes.h"
#include "web/checks/routes.h"
#include "web/clusters/action_dialog.h"
#include "web/clusters/routes.h"
#include "web/clusters/tab.h"
#include "web/containers/routes.h"
#include "web/installation/routes.h"
#include "web/jobs/routes.h"
#include "web/kit/error.h"
#include "web/machines/routes.h"
#include "web/members/routes.h"
#include "web/monitoring/routes.h"
#include "web/network/routes.h"
#include "web/nodes/routes.h"
#include "web/operations/routes.h"
#include "web/repair/routes.h"
#include "web/slurm_config/routes.h"
#include "web/volumes/routes.h"

static const Route *const TABLES[] = {
    ACCESS_ROUTES,     ALERTS_ROUTES,       BILLING_ROUTES,    CATALOG_ROUTES,  CHECKS_ROUTES,       CLUSTERS_ROUTES,
    CONTAINERS_ROUTES, INSTALLATION_ROUTES, JOBS_ROUTES,       MACHINES_ROUTES, MEMBERS_ROUTES,      MONITORING_ROUTES,
    NETWORK_ROUTES,    NODES_ROUTES,        OPERATIONS_ROUTES, REPAIR_ROUTES,   SLURM_CONFIG_ROUTES, VOLUMES_ROUTES,
};

Site site_open(Arena *arena) {
    Site site = {.show_error_page = page_show_error};
    tabs_add_routes(arena, &site.routes);
    for (size_t i = 0; i < COUNT_OF(TABLES); i++)
        for (const Route *route = TABLES[i]; route->pattern; route++)
            *LIST_PUSH(arena, &site.routes) = *route;
    actions_add_routes(arena, &site.routes);
    return site;
}
