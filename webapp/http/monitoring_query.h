// What a URL asks of the charts: `node`, and `range` or `from` and `to`.
#pragma once

#include "http/request.h"
#include "model/monitoring/monitoring.h"

MonitoringRequest monitoring_from_query(Request *request);
