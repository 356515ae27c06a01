// The shapes of worker that are on offer.
#pragma once

#include "base/context.h"

typedef struct {
    Id id;
    const char *name;
    const char *title;
    Id site_id;
    const char *site;
    const char *provider;
    int cpus;
    int64_t memory_mib;
    int gpus;
    const char *gpu_model;
    const char *gpu_type; // Slurm's name for the model
    int gpu_memory_mib;
    bool simulated; // the GPUs are; say so wherever they show
    int64_t free_nodes;
    const char *withheld; // why a project cannot get the other idle ones, or NULL; see machines/machine_tenants.h
    const char *obstacle; // why none of its nodes can be had just now, however many are free; or NULL
    int64_t hourly_price; // of one node, in the unit of money.h
    LIST_OF(int) terms;   // the commitments on offer, in months, shortest first
} Plan;

typedef LIST_OF(Plan) PlanList;

PlanList plan_list(Context *ctx);

// Also finds one that was removed.
Plan *plan_get(Context *ctx, Id id);

bool plan_offers_term(const Plan *plan, int months);

// Holds the plan and its inventory still until the transaction ends. NULL, without failing, for an unknown name.
Plan *plan_lock(Context *ctx, const char *name);
