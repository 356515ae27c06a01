#include "web/machines/machine_view.h"

#include "model/catalog/site.h"
#include "model/machines/machine_tenants.h"
#include "web/kit/kit.h"
#include "web/machines/fields.h"

static const struct {
    const char *tone;
    const char *icon;
} LOOKS[] = {
    [MACHINE_IN_USE] = {"blue", "server"},
    [MACHINE_HELD] = {"amber", "circle-pause"},
    [MACHINE_MAINTENANCE] = {"grey", "wrench"},
    [MACHINE_UNACCEPTED] = {"amber", "key-round"},
    [MACHINE_UNCHECKED] = {"amber", "loader-circle"},
    [MACHINE_FAILING] = {"red", "circle-x"},
    [MACHINE_FREE] = {"green", "circle-check"},
};

const Machine *machine_of_request(Request *request) {
    return machine_find(request->ctx, request_parameter(request, "machine"));
}

const char *machine_url(Arena *arena, const Machine *machine) {
    return text_format(arena, MACHINES_PATH "/%s", machine->name);
}

static void fill_state(Arena *arena, View *view, const Machine *machine) {
    view_set(view, "status.label", machine_state_info(machine->state)->label);
    view_set(view, "status.meaning", machine_state_info(machine->state)->meaning);
    view_set(view, "status.tone", LOOKS[machine->state].tone);
    view_set(view, "status.icon", LOOKS[machine->state].icon);
    view_set_flag(view, "checking", machine->checking);
    view_set_time(view, "checked_at", machine->checked_at);
    view_set(view, "maintenance_reason", machine->maintenance_reason);
    view_set(view, "held_reason", machine->held_reason);
    view_set(view, "used_by", text_join(arena, machine->used_by, ", "));
    if (!machine->node_id)
        view_set(view, "restriction", tenants_restriction(arena, machine));
    int64_t errors = 0;
    FOR_EACH (finding, machine->findings)
        errors += finding->is_error;
    if (machine->findings.count && !machine->offered_key)
        view_set(view, "summary",
                 errors ? text_count(arena, errors, "error")
                        : text_count(arena, (int64_t)machine->findings.count, "warning"));
}

static void fill_hardware(Arena *arena, View *view, const MachineHardware *found) {
    present_plan(arena, view,
                 &(Plan){.cpus = found->cpus,
                         .memory_mib = found->memory_mib,
                         .gpus = found->gpus > 0 ? found->gpus : 0,
                         .gpu_model = found->gpu_model,
                         .gpu_memory_mib = found->gpu_memory_mib});
    view_set_flag(view, "no_gpus", found->gpus == 0);
    view_set(view, "driver", found->gpu_driver);
    view_set(view, "hostname", found->hostname);
    view_set(view, "os", found->os_name);
    view_set(view, "rdma", text_or(text_join(arena, found->rdma_devices, ", "), "None"));
    view_set(view, "gpu_direct", text_equal(found->gpu_direct, "none") ? "None" : found->gpu_direct);
    view_set(view, "confinement", found->confines_jobs ? "By cgroups" : "None");
}

static void fill_offer(Context *ctx, View *view, const Machine *machine) {
    const MachineHop *hop = machine->offered_by_jump ? &machine->jump : &machine->ssh;
    view_set(view, "fingerprint", machine_key_fingerprint(ctx, machine->offered_key));
    view_set(view, "type", text_words(ctx->arena, machine->offered_key).items[0]);
    view_set(view, "address", hop->address);
    view_set_flag(view, "of_jump", machine->offered_by_jump);
    view_set(view, "before", text_or(machine_key_fingerprint(ctx, hop->host_key), hop->expected_fingerprint));
}

void machine_view_fill(Request *request, View *view, const Machine *machine) {
    Arena *arena = request->arena;
    view_set(view, "name", machine->name);
    view_set(view, "url", machine_url(arena, machine));
    view_set(view, "ssh", machine_hop_text(arena, &machine->ssh));
    view_set(view, "jump", machine_hop_text(arena, &machine->jump));
    view_set(view, "site", machine->site);
    view_set(view, "plan", machine->plan);
    view_set(view, "switch", machine->switch_label);
    view_set(view, "node_address", text_or(machine->node_address, machine->peer_address));
    view_set(view, "cluster", machine->cluster);
    view_set(view, "node", machine->node);
    if (machine->cluster)
        view_format(view, "cluster_url", "/projects/%s/clusters/%s/details", machine->project, machine->cluster);
    fill_state(arena, view, machine);
    if (machine->discovered)
        fill_hardware(arena, view_child(view, "hardware"), &machine->hardware);
    if (machine->offered_key)
        fill_offer(request->ctx, view_child(view, "offer"), machine);
}

static void add_option(View *field, const char *value, const char *label, const char *chosen) {
    view_set(field_add_choice(field, value, text_equal(value, chosen)), "label", label);
}

void machine_form_add(Request *request, View *view, const MachineRequest *values) {
    fields_add(request, view, &MACHINE_INPUT, values);
    View *site_field = field_add(request, view, "site", NULL);
    View *plan_field = field_add(request, view, "plan", NULL);

    SiteList sites = site_list(request->ctx);
    FOR_EACH (site, sites)
        if (!site_is_local(site))
            add_option(site_field, site->name, site->name, values->values[MACHINE_FIELD_SITE]);
    const char *chosen = values->values[MACHINE_FIELD_PLAN];
    add_option(plan_field, MACHINE_SERVICE, "Service machine (controller and login)", chosen);
    PlanList plans = plan_list(request->ctx);
    FOR_EACH (plan, plans)
        if (text_equal(plan->provider, "pool"))
            add_option(plan_field, plan->name, text_format(request->arena, "%s (at %s)", plan->name, plan->site),
                       chosen);
}
