// The audit log's filter as URLs spell it: `actor`, `action`, `from` and `until`.
#pragma once

#include "http/request.h"
#include "model/access/audit.h"

// For the request's project, or for everything where it has none.
AuditFilter audit_filter_from_query(Request *request);
