#pragma once

#include "http/route.h"

extern const Route INSTALLATION_ROUTES[];

Handler page_show_contents, page_show_manual_page, page_send_openapi, page_send_example;
