#pragma once

#include "http/route.h"

extern const Route VOLUMES_ROUTES[];

Handler page_show_new_volume, page_create_volume, page_delete_volume, page_edit_volume, page_show_volumes,
    page_show_volume, page_check_volume, page_set_volume_access, page_mount_volume, page_unmount_volume;

Handler call_list_volumes, call_create_volume, call_get_volume, call_delete_volume, call_check_volume, call_set_grant,
    call_edit_volume, call_set_volume_access, call_list_mounts, call_mount_volume, call_unmount_volume;
