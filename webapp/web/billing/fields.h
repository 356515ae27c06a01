// The tables of this feature's inputs and answers.
#pragma once

#include "http/request.h"
#include "model/billing/private_cluster.h"
#include "model/billing/usage.h"
#include "model/kit/shape.h"

typedef struct {
    const char *project;
    const char *amount;
    const char *note;
} GrantRequest;

typedef struct {
    const char *project;
    PrivateClusterRequest wanted;
} ReservationRequest;

typedef struct {
    const char *by;
    const char *month;
} UsageRequest;

// What the URL asks for.
bool usage_query_of(Request *request, UsageQuery *query);

extern const Shape GRANT_INPUT, CURRENCY_INPUT, RESIZE_INPUT, RESERVATION_INPUT, MONTH_QUERY, USAGE_QUERY;

extern const Shape COMMITMENT_ANSWER, CREDIT_ANSWER, CHARGE_ANSWER, LEDGER_ENTRY_ANSWER, CURRENCY_ANSWER,
    PRIVATE_CLUSTER_ANSWER, USAGE_ANSWER, WASTEFUL_JOB_ANSWER;
