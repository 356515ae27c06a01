// The controller and the login node as people see them. At a pool site one node may be both.
#pragma once

#include "model/nodes/gpu_fault.h"
#include "model/nodes/node.h"
#include "model/nodes/node_reading.h"

typedef struct {
    Id id;
    const char *name;
    unsigned roles;
    const char *address;
    Health health;       // Healthy, Rebooting, Unavailable or No data
    const char *problem; // behind any health but Healthy
    bool is_silent;      // the console's last attempt got no answer
    bool is_unfinished;  // see head_swap.h
    const char *work;    // the title of its Reboot or Replace that is under way, or NULL
    TextList people;     // who had something running there at a fresh reading

    Time read_at;
    Time booted_at;
    int cpu_percent; // these are negative without a fresh reading
    Space memory;
    Space disk;
} Head;

typedef LIST_OF(Head) HeadList;

// The controller comes first.
HeadList head_list(Context *ctx, Id cluster_id);

// NULL where none has the role.
const Head *head_with_role(HeadList heads, unsigned role);

// "the controller", "the login node", or "the controller and login node".
const char *head_in_words(unsigned roles);
