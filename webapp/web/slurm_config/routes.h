#pragma once

#include "http/route.h"

extern const Route SLURM_CONFIG_ROUTES[];

Handler page_send_time_in_words, page_show_configure, page_submit_configure, page_edit_partition, page_delete_partition,
    page_show_config_history, page_show_version, page_restore_version;

Handler call_configure, call_get_configuration, call_list_versions, call_get_version, call_restore_version;
