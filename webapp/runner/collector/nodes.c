// Reads every node's GPUs, XIDs, CPU, memory, disk, clock and mounts.
#include "base/settings.h"
#include "gpu/dcgm.h"
#include "gpu/smi.h"
#include "model/catalog/plan.h"
#include "model/clusters/cluster.h"
#include "model/jobs/job_gpu_use.h"
#include "model/nodes/worker_guard.h"
#include "model/repair/repair_silence.h"
#include "model/repair/repair_symptom.h"
#include "model/volumes/volume.h"
#include "runner/collector/collector.h"
#include "runner/collector/node_answer.h"
#include "runner/collector/scrape.h"
#include "runner/engine/chores.h"

enum {
    VIEWED_PAUSE_MS = 5 * SECOND_MS,
    QUIET_PAUSE_MS = 10 * SECOND_MS, // a broken GPU must be noticed while nobody looks, too
    PATIENCE_MS = 20 * SECOND_MS,    // above what the script waits for nvidia-smi
    ANSWER_LIMIT = 256 * 1024,
};

typedef struct {
    int64_t began_at;
    bool has_exporter;
    int gpus; // that the plan promises
    bool knows_plan;
    Scrape *scrape;
    CpuTicks ticks;
    Arena *question_arena;
    NodeQuestion question;
} Memory;

static void forget(void *memory) {
    scrape_free(((Memory *)memory)->scrape);
    arena_free(((Memory *)memory)->question_arena);
}

static bool is_due(const Watch *watch) {
    const Memory *memory = watch->memory;
    if (watch->cluster->status != STATUS_RUNNING &&
        !(watch->cluster->status == STATUS_INITIALIZING && watch->cluster->viewed))
        return false;
    return !memory->began_at || watch->refresh ||
           clock_ticks_ms() - memory->began_at >= (watch->cluster->viewed ? VIEWED_PAUSE_MS : QUIET_PAUSE_MS);
}

static void learn_plan(Context *ctx, const Watch *watch, Memory *memory) {
    const Cluster *cluster = cluster_get(ctx, watch->cluster->id);
    const Plan *plan = cluster ? plan_get(ctx, cluster->plan_id) : NULL;
    memory->knows_plan = plan != NULL;
    memory->gpus = plan && (watch->node->roles & NODE_WORKER) ? plan->gpus : 0;
}

// An exporter may be set to watch only some GPUs, so nvidia-smi has the last word on any that it leaves out.
static const GpuList *scraped_gpus(Memory *memory, const char *page) {
    GpuList *gpus = ARENA_NEW(memory->question_arena, GpuList);
    *gpus = dcgm_parse(memory->question_arena, text_or(page, ""));
    return gpus->count >= (size_t)memory->gpus ? gpus : NULL;
}

// For kit/health/findings.sh. Each question brings them, so a worker that missed a change has it with its next reading.
static const char *health_settings(Context *ctx, const Watch *watch, const Memory *memory) {
    if (!(watch->node->roles & NODE_WORKER) || watch->cluster->status != STATUS_RUNNING)
        return "none";
    return text_format(ctx->arena, "%d,%d,%s", auto_drain_is_on(ctx, watch->cluster->id), memory->gpus,
                       xid_hardware_pattern(ctx->arena, ctx->settings->hardware_xids));
}

static const char *put_question(Context *ctx, const Watch *watch, Memory *memory, const char *page) {
    arena_free(memory->question_arena);
    Arena *arena = memory->question_arena = arena_new();
    NodeQuestion *question = &memory->question;
    *question = (NodeQuestion){.has_gpus = memory->gpus > 0, .scraped = page ? scraped_gpus(memory, page) : NULL};
    MountList mounts = mounts_of_cluster(ctx, watch->cluster->id);
    FOR_EACH (mount, mounts)
        text_list_add(arena, &question->mount_paths, text_copy(arena, mount->path));
    const char *settings = health_settings(ctx, watch, memory);
    question->asked_at = clock_now();
    const char *gpus = !question->has_gpus ? "none" : question->scraped ? "exporter" : SMI_FIELDS;
    return text_format(ctx->arena, "%s %s %s", gpus, failed(ctx) ? "none" : settings,
                       text_join(ctx->arena, question->mount_paths, " "));
}

static const char *ask(Context *ctx, Watch *watch) {
    Memory *memory = watch->memory;
    if (!memory->scrape) {
        if (!is_due(watch))
            return NULL;
        memory->began_at = clock_ticks_ms();
        if (!memory->knows_plan)
            learn_plan(ctx, watch, memory);
        memory->scrape = memory->has_exporter ? scrape_start(ctx, watch->node) : NULL;
    }
    const char *page = NULL;
    if (failed(ctx) || (memory->scrape && !scrape_is_done(memory->scrape, &page)))
        return NULL;
    const char *words = put_question(ctx, watch, memory, page);
    scrape_free(memory->scrape);
    memory->scrape = NULL;
    return words;
}

static void hear(Context *ctx, Watch *watch, const ProbeAnswer *answer) {
    Memory *memory = watch->memory;
    NodeReading reading;
    memory->question.heard_at = clock_now();
    memory->has_exporter = node_answer_has_exporter(answer->output.data);
    if (answer->fault ||
        !node_answer_parse(ctx->arena, &memory->question, answer->output.data, &memory->ticks, &reading)) {
        node_reading_miss(ctx, watch->node->id, text_or(answer->fault, "Its answer cannot be understood"));
        return;
    }
    if (!node_reading_store(ctx, watch->node->id, &reading) || !(watch->node->roles & NODE_WORKER))
        return;
    job_gpu_use_credit(ctx, watch->cluster->id, watch->node->name, reading.gpus);
    Id cluster_id = watch->cluster->id;
    const Worker *worker =
        watch->cluster->status == STATUS_RUNNING ? worker_find(ctx, cluster_id, watch->node->name) : NULL;
    if (worker && worker->fresh && worker_guard(ctx, cluster_id, worker) && symptom_notice(ctx, cluster_id, worker))
        silence_notice_time_out(ctx, cluster_id, worker);
}

static void note_delay(Context *ctx, Watch *watch, int64_t waited_ms) {
    if (waited_ms >= PATIENCE_MS)
        node_reading_miss(ctx, watch->node->id,
                          text_format(ctx->arena, "No answer in %d s so far", PATIENCE_MS / SECOND_MS));
}

static bool collect_nodes(Context *ctx) {
    static const Watcher WATCHER = {
        .name = "nodes",
        .script = "probes/node.sh",
        .roles = NODE_ANY,
        .seconds = 60, // the script's own limits add up to less
        .answer_limit = ANSWER_LIMIT,
        .memory_size = sizeof(Memory),
        .forget = forget,
        .ask = ask,
        .hear = hear,
        .wait = note_delay,
    };
    return collector_run(ctx, &WATCHER);
}

const Chore CHORE_COLLECT_NODES = {"drover-nodes", collect_nodes, SECOND_MS};
