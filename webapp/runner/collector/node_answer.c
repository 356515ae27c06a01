#include "runner/collector/node_answer.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "base/unicode.h"
#include "gpu/condition.h"
#include "gpu/mig.h"
#include "gpu/smi.h"

enum {
    BOOT_LIMIT = 80,
    CAUSE_BYTES = 300,
    XIDS_AN_ANSWER = 200,
    FAULTS_AN_ANSWER = 64,
    CHECKS_AN_ANSWER = 16,
    CHECK_NAME_BYTES = 30,
    EVIDENCE_BYTES = 400,
    TICK_MS = 10,
    KIB = 1024
};

// Keeps sums and products of a node's numbers from overflowing. The idle ticks of 400 threads pass 2^40 within a year.
static const int64_t MOST = INT64_C(1) << 52;
static const int64_t MOST_SECONDS = INT64_C(1) << 40;
static const int64_t MOST_MIB = INT64_MAX >> 20;
static const Space NO_SPACE = {-1, -1};

static TextList lines_of_kind(Arena *arena, TextList lines, const char *kind) {
    const char *prefix = text_format(arena, "%s ", kind);
    TextList found = {0};
    FOR_EACH_TEXT (line, lines)
        if (text_starts_with(line, prefix))
            text_list_add(arena, &found, line + strlen(prefix));
    return found;
}

static TextList words_of_kind(Arena *arena, TextList lines, const char *kind) {
    TextList found = lines_of_kind(arena, lines, kind);
    return text_words(arena, found.count ? found.items[0] : NULL);
}

static int64_t number_at(TextList words, size_t index) {
    int64_t number;
    return index < words.count && text_to_int(words.items[index], 0, MOST, &number) ? number : -1;
}

static int64_t milliseconds_at(TextList words, size_t index) {
    double seconds = index < words.count ? strtod(words.items[index], NULL) : -1;
    return seconds >= 0 && seconds < (double)MOST_SECONDS ? (int64_t)(seconds * SECOND_MS) : -1;
}

// File systems in clouds claim 8 EiB and more. What is beyond a count of bytes is cut down to that.
static int64_t mib_of(double bytes) {
    double mib = bytes / KIB / KIB;
    return mib <= 0 ? 0 : mib < (double)MOST_MIB ? (int64_t)mib : MOST_MIB;
}

// The block size, all blocks, and those that are free. The last is negative on some that are overfull, and above the
// total on some that share a pool.
static Space space_of(TextList words) {
    int64_t size = number_at(words, 0);
    guint64 total;
    int64_t available;
    if (size < 1 || words.count < 3 || !g_ascii_string_to_unsigned(words.items[1], 10, 0, G_MAXUINT64, &total, NULL) ||
        !text_to_int(words.items[2], INT64_MIN, INT64_MAX, &available))
        return NO_SPACE;
    guint64 free_blocks = available < 0 ? 0 : MIN((guint64)available, total);
    return (Space){mib_of((double)(total - free_blocks) * (double)size), mib_of((double)total * (double)size)};
}

static int cpu_percent(TextList words, CpuTicks *last) {
    enum {
        IDLE = 3,
        WAITING = 4,
        COUNTED = 8
    };
    CpuTicks now = {0};
    for (size_t i = 0; i < COUNTED && number_at(words, i) >= 0; i++) {
        now.total += number_at(words, i);
        now.busy += i == IDLE || i == WAITING ? 0 : number_at(words, i);
    }
    int64_t total = now.total - last->total;
    int64_t busy = now.busy - last->busy;
    bool comparable = last->total && total > 0 && busy >= 0 && busy <= total;
    *last = now;
    return comparable ? (int)((busy * 100 + total / 2) / total) : -1;
}

// The node read its clock at some time between the question and the answer, so only a bound on its offset is known.
static int64_t least_offset(const NodeQuestion *question, Time began, Time ended) {
    if (ended > question->heard_at)
        return ended - question->heard_at;
    return began < question->asked_at ? began - question->asked_at : 0;
}

static void read_mounts(Arena *arena, const NodeQuestion *question, TextList lines, NodeReading *reading) {
    FOR_EACH_TEXT (path, question->mount_paths) {
        TextList words = words_of_kind(arena, lines, text_format(arena, "mount:%s", path));
        Space space = space_of(words);
        const char *fault = text_list_has(words, "hangs")       ? "does not answer"
                            : text_list_has(words, "unmounted") ? "is not mounted"
                                                                : "cannot be read";
        *LIST_PUSH(arena, &reading->mounts) = (MountReading){path, space.total_mib < 0 ? fault : NULL, space};
    }
}

static void read_gpus(Arena *arena, const NodeQuestion *question, TextList lines, NodeReading *reading) {
    TextList logged = lines_of_kind(arena, lines, "xid");
    for (size_t i = 0; i < logged.count && i < XIDS_AN_ANSWER; i++) {
        Xid xid;
        if (xid_parse(arena, logged.items[i], &xid))
            *LIST_PUSH(arena, &reading->xids) = xid;
    }
    reading->gpu_source = question->scraped ? "dcgm-exporter" : "nvidia-smi";
    reading->awaits_slurmd = lines_of_kind(arena, lines, "slurmd").count > 0;
    TextList cuda = lines_of_kind(arena, lines, "cuda");
    if (cuda.count) {
        const char *cause = cuda.items[cuda.count - 1];
        reading->cuda_fault = unicode_scrub(arena, (Bytes){cause, strnlen(cause, CAUSE_BYTES)});
    }
    if (question->scraped) {
        reading->gpus = *question->scraped;
        return;
    }
    if (lines_of_kind(arena, lines, "smi-hangs").count) {
        reading->gpu_fault = "nvidia-smi hangs";
        return;
    }
    reading->gpus_are_pending = text_list_has(lines, "smi-slow");
    if (reading->gpus_are_pending)
        return;
    TextList complaints = {0};
    reading->gpus = smi_parse(arena, lines_of_kind(arena, lines, "smi"), &complaints);
    if (!reading->gpus.count)
        reading->gpu_fault =
            text_format(arena, "nvidia-smi finds no GPU: %s",
                        text_or(gpu_label(arena, complaints.count ? complaints.items[0] : NULL), "it says nothing"));
}

// Each line is "BUS PLACE".
static void read_slurm_indices(Arena *arena, TextList lines, GpuList gpus) {
    for (size_t i = 0; i < lines.count && i < GPU_LIMIT; i++) {
        TextList words = text_words(arena, lines.items[i]);
        int64_t place = number_at(words, 1);
        const char *bus = place >= 0 && place < GPU_LIMIT ? gpu_bus(arena, words.items[0]) : NULL;
        for (size_t g = 0; bus && g < gpus.count; g++)
            if (text_equal(gpus.items[g].bus, bus))
                gpus.items[g].slurm_index = (int)place;
    }
}

static const char *cut_to(Arena *arena, const char *text, size_t bytes) {
    return unicode_scrub(arena, (Bytes){text, strnlen(text, bytes)});
}

// The checks count in seconds of uptime. 0 for what is not a number.
static Time time_of_uptime(const NodeQuestion *question, const NodeReading *reading, TextList words, size_t index) {
    int64_t uptime = milliseconds_at(words, index);
    return uptime < 0 ? 0 : CLAMP(reading->kernel_started_at + uptime, 1, question->heard_at);
}

static int worst_first(const void *left, const void *right) {
    const NodeFault *one = left, *other = right;
    if (one->harm != other->harm)
        return (int)other->harm - (int)one->harm;
    return one->is_hardware != other->is_hardware ? other->is_hardware - one->is_hardware
                                                  : strcmp(one->what, other->what);
}

// The lines of `conclude` in kit/health/findings.sh. What the node itself is not sure of yet is left out.
static void read_node_faults(Arena *arena, const NodeQuestion *question, TextList lines, NodeReading *reading) {
    static const char *const HARMS[] = {[HARM_NONE] = "none", [HARM_MAY_KILL] = "may-kill", [HARM_KILLS] = "kills"};
    enum {
        FAULT,
        SUBJECT,
        SINCE,
        SEEN,
        CERTAINTY,
        KIND,
        HARM,
        RESUME,
        WHAT,
        EVIDENCE,
        FIELD_COUNT
    };
    NodeFaultList *faults = &reading->node_faults;
    for (size_t i = 0; i < lines.count && faults->count < FAULTS_AN_ANSWER; i++) {
        TextList fields = text_split(arena, lines.items[i], '\t');
        const char **field = fields.items;
        int harm = fields.count == FIELD_COUNT ? text_index(field[HARM], HARMS, COUNT_OF(HARMS)) : -1;
        if (harm < 0 || !text_equal(field[CERTAINTY], "sure") || text_equal(field[KIND], "starting") || !*field[WHAT])
            continue;
        *LIST_PUSH(arena, faults) = (NodeFault){
            .check = cut_to(arena, field[FAULT], CHECK_NAME_BYTES),
            .what = cut_to(arena, field[WHAT], CAUSE_BYTES),
            .evidence = text_equal(field[EVIDENCE], "-") ? NULL : cut_to(arena, field[EVIDENCE], EVIDENCE_BYTES),
            .bus = gpu_bus(arena, field[SUBJECT]),
            .is_hardware = text_equal(field[KIND], "hardware"),
            .harm = (FaultHarm)harm,
            .since = time_of_uptime(question, reading, fields, SINCE),
            .yields_to_resume = text_equal(field[RESUME], "yields"),
        };
    }
    if (faults->count)
        qsort(faults->items, faults->count, sizeof *faults->items, worst_first);
}

static void read_own_checks(Arena *arena, const NodeQuestion *question, TextList lines, NodeReading *reading) {
    int64_t drains = number_at(words_of_kind(arena, lines, "health-drains"), 0);
    if (drains < 0)
        return;
    reading->own_checks =
        (OwnChecks){.exist = true,
                    .drain = drains > 0,
                    .precede_jobs = !text_list_has(lines, "health-lacks prolog"),
                    .ran_at = time_of_uptime(question, reading, words_of_kind(arena, lines, "health-ran"), 0)};
    TextList failed = lines_of_kind(arena, lines, "health-failed");
    for (size_t i = 0; i < failed.count && i < CHECKS_AN_ANSWER; i++)
        text_list_add(arena, &reading->own_checks.failed, cut_to(arena, failed.items[i], CHECK_NAME_BYTES));
    read_node_faults(arena, question, lines_of_kind(arena, lines, "health-fault"), reading);
}

bool node_answer_parse(Arena *arena, const NodeQuestion *question, const char *text, CpuTicks *ticks,
                       NodeReading *reading) {
    TextList lines = text_split(arena, text, '\n');
    TextList boot = words_of_kind(arena, lines, "boot");
    Time began = milliseconds_at(words_of_kind(arena, lines, "began"), 0);
    Time ended = milliseconds_at(words_of_kind(arena, lines, "ended"), 0);
    int64_t uptime = milliseconds_at(boot, 2);
    if (began < 0 || ended < 0 || uptime < 0 || number_at(boot, 1) < 0 || strlen(boot.items[0]) > BOOT_LIMIT ||
        boot.items[0][strspn(boot.items[0], "0123456789abcdef-")])
        return false;

    *reading = (NodeReading){
        .boot = boot.items[0], .clock_offset_ms = least_offset(question, began, ended), .memory = NO_SPACE};
    reading->kernel_started_at = began - reading->clock_offset_ms - uptime;
    Time booted_at = reading->kernel_started_at + number_at(boot, 1) * TICK_MS;
    reading->booted_at = booted_at > 0 && booted_at <= question->heard_at ? booted_at : 0;
    reading->cpu_percent = cpu_percent(words_of_kind(arena, lines, "cpu"), ticks);
    int64_t total = number_at(words_of_kind(arena, lines, "memory-total"), 0);
    int64_t available = number_at(words_of_kind(arena, lines, "memory-available"), 0);
    if (available >= 0 && available <= total)
        reading->memory = (Space){(total - available) / KIB, total / KIB};
    reading->disk = space_of(words_of_kind(arena, lines, "disk"));
    TextList people = lines_of_kind(arena, lines, "people");
    reading->people = people.count ? unicode_scrub(arena, bytes_of(people.items[0])) : NULL;
    read_mounts(arena, question, lines, reading);
    read_own_checks(arena, question, lines, reading);
    if (question->has_gpus)
        read_gpus(arena, question, lines, reading);
    read_slurm_indices(arena, lines_of_kind(arena, lines, "place"), reading->gpus);
    gpu_conditions_apply(arena, lines_of_kind(arena, lines, "remap"), lines_of_kind(arena, lines, "fabric"),
                         reading->gpus);
    if (!reading->gpu_fault && !reading->gpus_are_pending)
        reading->gpu_fault = mig_apply(arena, lines_of_kind(arena, lines, "mig"), reading->gpus);
    return true;
}

bool node_answer_has_exporter(const char *text) {
    return strstr(text, "\nexporter listens\n") != NULL;
}
