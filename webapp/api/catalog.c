#include "api/reply.h"
#include "api/routes.h"
#include "model/billing/money.h"
#include "model/catalog/image.h"

static json_t *plan_to_json(Arena *arena, const Plan *plan) {
    json_t *object = json_object();
    json_object_set_new(object, "name", json_text(plan->name));
    json_object_set_new(object, "title", json_text(plan->title));
    json_object_set_new(object, "site", json_text(plan->site));
    json_object_set_new(object, "cpus", json_integer(plan->cpus));
    json_object_set_new(object, "memory_mib", json_integer(plan->memory_mib));
    json_object_set_new(object, "gpus", json_integer(plan->gpus));
    json_object_set_new(object, "gpu_model", json_text(plan->gpu_model));
    json_object_set_new(object, "gpu_memory_mib", json_int_or_null(plan->gpu_memory_mib));
    json_object_set_new(object, "simulated_gpus", json_boolean(plan->simulated));
    json_object_set_new(object, "free_nodes", json_integer(plan->free_nodes));
    json_object_set_new(object, "unavailable", json_text(plan->obstacle));
    json_object_set_new(object, "hourly_price", json_money(arena, plan->hourly_price));
    json_t *terms = json_array();
    for (size_t i = 0; i < plan->terms.count; i++)
        json_array_append_new(terms, json_integer(plan->terms.items[i]));
    json_object_set_new(object, "terms", terms);
    return object;
}

static void list_plans(Request *request) {
    PlanList plans = plan_list(request->ctx);
    json_t *items = json_array();
    for (size_t i = 0; i < plans.count; i++)
        json_array_append_new(items, plan_to_json(request->arena, &plans.items[i]));
    reply_list(request, items);
}

static void list_images(Request *request) {
    ImageList images = image_list(request->ctx);
    json_t *items = json_array();
    for (size_t i = 0; i < images.count; i++) {
        const Image *image = &images.items[i];
        json_array_append_new(items,
                              json_pack("{s:s, s:s, s:s, s:s, s:b, s:s, s:o, s:b, s:b}", "name", image->name, "family",
                                        image->family, "release", image->release, "slurm_version", image->slurm_version,
                                        "latest", image->latest, "os", image->os, "providers",
                                        json_texts(image->providers), "gpu", image->gpu, "untested", image->untested));
    }
    reply_list(request, items);
}

const Route api_catalog_routes[] = {
    {"GET", PROJECT_API "/plans", list_plans, ACCESS_VIEWER, 0},
    {"GET", PROJECT_API "/images", list_images, ACCESS_VIEWER, 0},
    {0},
};
