#pragma once

#include "http/route.h"

extern const Route CATALOG_ROUTES[];

Handler page_show_add_entry, page_add_entry, page_edit_entry, page_remove_entry, page_show_files, page_add_file,
    page_confirm_file_removal, page_remove_file, page_show_sources, page_save_source, page_confirm_source_removal,
    page_remove_source, page_export_catalog, page_show_catalog_import, page_import_catalog, page_show_plans,
    page_show_images, page_show_sites;

Handler call_list_plans, call_list_images, call_list_entries, call_add_entry, call_get_entry, call_edit_entry,
    call_remove_entry, call_list_files, call_put_file, call_remove_file, call_export_catalog, call_import_catalog;
