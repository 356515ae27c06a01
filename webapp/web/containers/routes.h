#pragma once

#include "http/route.h"

extern const Route CONTAINERS_ROUTES[];

Handler page_show_containers, page_show_cache_form, page_cache_image, page_forget_image;

Handler call_get_runtimes, call_list_containers, call_cache_image, call_forget_image;
