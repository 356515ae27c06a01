#pragma once

#include "http/route.h"

extern const Route BILLING_ROUTES[];

Handler page_show_charges, page_show_ledger, page_show_grant, page_grant_credit, page_show_currency, page_set_currency,
    page_show_usage, page_download_usage, page_show_private_clusters, page_show_reserve_private_cluster,
    page_reserve_private_cluster, page_change_private_cluster, page_end_private_cluster;

Handler call_get_billing, call_list_charges, call_list_ledger, call_grant_credit, call_get_currency, call_set_currency,
    call_list_private_clusters, call_reserve_private_cluster, call_change_private_cluster, call_end_private_cluster,
    call_list_usage, call_export_usage, call_list_wasteful_jobs;
