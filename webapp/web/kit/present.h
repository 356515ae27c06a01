// The model's things as the templates show them, wherever they appear.
#pragma once

#include "base/template.h"
#include "base/text.h"
#include "model/catalog/plan.h"
#include "model/clusters/status.h"

typedef struct {
    const char *label;
    const char *tone;
    const char *icon;
} Look;

// Sets `look`, for the macro `pill`.
void present_look(View *view, const Look *look);

typedef struct {
    const char *state;
    Look look;
} StateLook;

// Fills `pill` itself from the state's row. A state without one is shown as it is.
void present_state(View *pill, const StateLook *looks, size_t count, const char *state);

// Sets `status`, for the macro `status_pill`.
void present_status(View *view, ClusterStatus status);

// Sets `name`, `title`, `cpus`, `memory` and, where it has GPUs, `gpus`, `gpu_model`, `gpu_memory` and `simulated`.
void present_plan(Arena *arena, View *view, const Plan *plan);

// "512 B", "1.5 TiB".
const char *size_text(Arena *arena, int64_t bytes);
