// What a node says of itself, with the output of nvidia-smi, dcgm-exporter and the kernel log.
#include "gpu/dcgm.h"
#include "runner/collector/node_answer.h"
#include "support/fuzz.h"

static const Time NOW = INT64_C(1800000000000);

static bool is_within(int value, int most) {
    return value == GPU_NO_DATA || (value >= 0 && value <= most);
}

static void check_gpus(GpuList gpus) {
    bool seen[GPU_LIMIT] = {0};
    for (size_t i = 0; i < gpus.count; i++) {
        const Gpu *gpu = &gpus.items[i];
        CHECK(is_text(gpu->fault));
        CHECK(gpu->index >= 0 && gpu->index < GPU_LIMIT && !seen[gpu->index]);
        seen[gpu->index] = true;
        CHECK(has_only(gpu->bus, DIGITS "abcdef:") && is_text(gpu->uuid) && is_text(gpu->model));
        CHECK(is_within(gpu->utilisation, GPU_MOST_PERCENT) && is_within(gpu->temperature, GPU_MOST_CELSIUS));
        CHECK(is_within(gpu->power_watts, GPU_MOST_WATTS));
        CHECK(gpu->memory_used_mib >= GPU_NO_DATA && gpu->memory_total_mib >= GPU_NO_DATA);
    }
}

static void check_space(Space space) {
    CHECK(space.used_mib >= -1 && space.used_mib <= space.total_mib);
}

static void check_reading(Arena *arena, const NodeReading *reading) {
    CHECK(has_only(reading->boot, DIGITS "abcdef-") && reading->booted_at >= 0 && reading->booted_at <= NOW);
    CHECK(is_within(reading->cpu_percent, 100) && is_text(reading->gpu_fault));
    CHECK(reading->gpu_fault || reading->gpus_are_pending || reading->gpus.count > 0);
    CHECK(is_text(reading->cuda_fault));
    check_space(reading->memory);
    check_space(reading->disk);
    check_space(reading->mounts.items[0].space);
    check_gpus(reading->gpus);
    CHECK(reading->own_checks.ran_at >= 0 && reading->own_checks.ran_at <= NOW);
    FOR_EACH_TEXT (check, reading->own_checks.failed)
        CHECK(is_text(check));
    FOR_EACH (fault, reading->node_faults) {
        CHECK(*fault->what && is_text(fault->what) && is_text(fault->check) && is_text(fault->evidence));
        CHECK(fault->since >= 0 && fault->since <= NOW && fault->harm <= HARM_KILLS);
    }
    for (size_t i = 0; i < reading->xids.count; i++) {
        const Xid *xid = &reading->xids.items[i];
        CHECK(xid->number > 0 && xid->uptime_us >= 0 && xid->bus && is_text(xid->text));
        CHECK(xid->number != 79 || xid_severity(arena, xid, NULL) == XID_HARDWARE);
        CHECK(*xid_severity_name(xid_severity(arena, xid, "109")));
    }
}

void fuzz(Context *ctx, Bytes input) {
    const char *text = text_slice(ctx->arena, input.data, input.size);
    NodeQuestion question = {.asked_at = NOW - SECOND_MS, .heard_at = NOW, .has_gpus = true};
    text_list_add(ctx->arena, &question.mount_paths, "/shared");
    CpuTicks ticks = {.busy = 10, .total = 100};
    NodeReading reading;
    if (node_answer_parse(ctx->arena, &question, text, &ticks, &reading))
        check_reading(ctx->arena, &reading);
    check_gpus(dcgm_parse(ctx->arena, text));
}
