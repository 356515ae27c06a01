#pragma once

#include "http/route.h"

extern const Route MONITORING_ROUTES[];

Handler page_download_log, page_refresh, page_await_task, page_get_metrics;

Handler call_get_monitoring, call_read_log, call_ask_refresh, call_get_task;
