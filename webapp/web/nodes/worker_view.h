// A worker as the Nodes tab and its drawer show it.
#pragma once

#include "base/template.h"
#include "http/request.h"
#include "model/nodes/worker.h"
#include "model/nodes/worker_slice.h"

// CLUSTER_PATH/nodes/NAME, followed by `rest`.
const char *worker_url(const Request *request, const Worker *worker, const char *rest);

// The worker that the path's {node} names; NULL on failure.
const Worker *worker_of_request(Request *request);

// Sets `label`, `tone` and `icon`, for the macro `pill`.
void present_health(View *view, Health health);

// Sets `name`, `url`, `state`, `flags`, `reason`, `health`, `problem`, `allocated`, and the figures of its GPUs
// together.
void present_worker(const Request *request, View *view, const Worker *worker);

// Sets `utilisation`, `memory`, `temperature` and `power`, where they are known.
void present_gpu_figures(Arena *arena, View *view, const Gpu *gpu);

// "12.5 of 80 GiB"; NULL where it is not known.
const char *present_space(Arena *arena, Space space);

// Sets the list `jobs`: `id`, `name`, `user` and `url`.
void present_placements(const Request *request, View *view, PlacementList placements);

// Appends to `slices`, for the macro slice_table.
void present_slices(const Request *request, View *view, WorkerSliceList slices);
