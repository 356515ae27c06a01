#pragma once

#include "http/route.h"
#include "model/containers/registry.h"

extern const Route CONTAINERS_ROUTES[];

Handler page_show_containers, page_show_cache_form, page_cache_image, page_forget_image;
Handler page_show_registries, page_save_registry, page_remove_registry;

Handler call_get_runtimes, call_list_containers, call_cache_image, call_forget_image;
Handler call_list_registries, call_get_registry, call_save_registry, call_remove_registry;

// The one that the path's {id} names. Fails with ERROR_NOT_FOUND.
const Registry *registry_of_request(Request *request);
