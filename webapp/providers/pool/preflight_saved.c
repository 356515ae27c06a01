#include "providers/pool/preflight_saved.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

#include "base/installation.h"
#include "base/unicode.h"

#define FORMAT_FACT "drover_report"
#define LAST_LINE "end: of the report"

// A fact that is not listed stays behind, so a new one cannot give anything away unseen.
static const char SAVED_FACTS[] =
    "connection os_id os_name os_release kernel systemd hostname own_name cpus memory_kib swap_kib swap_uncounted "
    "memlock_kib tmp_type cgroup2 disk hung_disk hung_mount slurm_uid munge_uid munge_uid_owner taken_uids id_in_range set_up "
    "package own_package unpackaged port pci_gpus pci_switches rdma rdma_port module driver_is_open driver_on_disk "
    "driver_by_dkms driver_by_installer fabric_manager mig_manager signed_modules_only dkms_key upgraded_unattended patience "
    "smi cuda cuda_untried cuda_status smi_status smi_query_status smi_list_status smi_details_status smi_remap_status "
    "smi_fabric_status smi_modes_status smi_table_status unfinished clock";
static const char SAVED_QUOTES[] =
    "xid smi_query smi_list smi_remap smi_fabric smi_modes smi_table smi_details minors mig_caps";

// The first group of each match is replaced. Equal texts get equal numbers, so that lines still refer to each other.
static const struct {
    const char *name; // NULL for every quoted line
    const char *pattern;
    const char *prefix; // the number follows it
    int digits;
} MASKS[] = {
    {"connection", "(?:^| )(?!127\\.|::1 )(\\S*[.:]\\S*)", "192.0.2.", 1},
    {"own_name", "^(?!127\\.|::1$)(.+)", "192.0.2.", 1},
    {"hostname", "^(?!localhost$)(\\w[\\w.-]*)$", "host-", 1},
    {"hostname", "^(?!\\w[\\w.-]*$)(.+)", "unusable name ", 1},
    {"disk", "^(?:\\S+ +){4}(?!/(?:var(?:/lib|/log)?|tmp)?$)(.+)", "/mount-", 1},
    {"hung_mount", " (.+)", "/mount-", 1},
    {"munge_uid_owner", "(.+)", "user-", 1},
    {"id_in_range", "^(.+?)(?: \\(\\d+\\))?$", "user-", 1},
    {"unpackaged", "^(/opt/.+)/sbin/", "/opt/folder-", 1},
    {"port", " (.+)", "program-", 1},
    {"rdma", "([[:xdigit:]]{12,})", "guid", 1},
    {"cuda", "(/(?!dev/nvidia)\\S+)", "/file-", 1},
    {"xid", "pid=([^,]*)", "", 1},
    {"xid", "name=(.{1,15}?)(?=, |$)", "program-", 1},
    {"smi_details", "^[^:]*(?:Serial|GUID|PDI|Host ID)[^:]*: (?!N/A)(.+)", "", 13},
    {NULL, "([[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})", "00000000-0000-0000-0000-", 12},
};

typedef struct {
    Arena *arena;
    Buffer text;
    GRegex *patterns[COUNT_OF(MASKS)];
    TextList originals;
} Writer;

static void free_pattern(void *pattern) {
    g_regex_unref(pattern);
}

static int number_of(Writer *writer, const char *original) {
    if (!text_list_has(writer->originals, original))
        text_list_add(writer->arena, &writer->originals, original);
    return 1 + text_index(original, writer->originals.items, writer->originals.count);
}

static const char *apply_mask(Writer *writer, size_t mask, const char *text) {
    Buffer masked = {.arena = writer->arena};
    GMatchInfo *match = NULL;
    int done = 0;
    for (g_regex_match(writer->patterns[mask], text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0;
        int end = 0;
        g_match_info_fetch_pos(match, 1, &start, &end);
        int number = number_of(writer, text_slice(writer->arena, text + start, (size_t)(end - start)));
        buffer_format(&masked, "%.*s%s%0*d", start - done, text + done, MASKS[mask].prefix, MASKS[mask].digits, number);
        done = end;
    }
    g_match_info_free(match);
    buffer_add(&masked, text + done);
    return buffer_text(&masked);
}

static void write_facts(Writer *writer, FactList facts, bool are_quotes) {
    TextList names = text_words(writer->arena, are_quotes ? SAVED_QUOTES : SAVED_FACTS);
    FOR_EACH (fact, facts) {
        if (!text_list_has(names, fact->name))
            continue;
        const char *value = fact->value;
        for (size_t i = 0; i < COUNT_OF(MASKS); i++)
            if (MASKS[i].name ? text_equal(MASKS[i].name, fact->name) : are_quotes || text_equal(fact->name, "smi"))
                value = apply_mask(writer, i, value);
        if (writer->text.size + strlen(value) < SAVED_FILE_LIMIT * 9 / 10) // room for an editor's line ends
            buffer_format(&writer->text, "%s%s%s\n", fact->name, are_quotes ? "|" : ": ", value);
    }
}

// The names of plans, images and other machines are the site's own, and so are most packages.
static void write_circumstances(Buffer *text, const Examination *exam) {
    const Plan *plan = exam->plan;
    buffer_format(text, "judged_at: %" PRId64 "\n", exam->answered_at / SECOND_MS);
    buffer_format(text, "judged_as: %s\n", plan ? "worker" : "service");
    if (plan && plan->name)
        buffer_format(text, "plan_cpus: %d\nplan_memory_mib: %" PRId64 "\nplan_gpus: %d\nplan_gpu_memory_mib: %d\n",
                      plan->cpus, plan->memory_mib, plan->gpus, plan->gpu_memory_mib);
    if (exam->image) {
        buffer_format(text, "image_release: %s\n%s%s", exam->image->release, exam->image->gpu ? "image_gpu: yes\n" : "",
                      exam->image_brings_more ? "image_brings_more: yes\n" : "");
        FOR_EACH_TEXT (package, exam->image->packages)
            if (text_starts_with(package, "nvidia-") || text_starts_with(package, "linux-modules-nvidia-"))
                buffer_format(text, "image_package: %s\n", package);
    }
    if (exam->machine->node_id)
        buffer_format(text, "cluster_slurm_uid: %" PRId64 "\n", exam->slurm_uid);
    if (exam->machine->node_address)
        buffer_add(text, "has_node_address: yes\n");
    if (exam->twin)
        buffer_add(text, "has_twin: yes\n");
    if (preflight_is_console_host(exam))
        buffer_format(text, "console_host: %s\n", exam->machine->allow_console_host ? "allowed" : "yes");
}

Bytes saved_report_write(const Examination *examination) {
    Writer writer = {.arena = examination->arena, .text = {.arena = examination->arena}};
    for (size_t i = 0; i < COUNT_OF(MASKS); i++) {
        writer.patterns[i] = g_regex_new(MASKS[i].pattern, G_REGEX_RAW, 0, NULL);
        arena_defer(writer.arena, free_pattern, writer.patterns[i]);
    }
    buffer_format(
        &writer.text,
        "# What `drover doctor --machine` read on one server. Names, addresses, serial numbers and UUIDs are stand-ins.\n" FORMAT_FACT
        ": %d\nsaved_by: Drover " DROVER_VERSION "\n",
        SAVED_FORMAT);
    write_circumstances(&writer.text, examination);
    write_facts(&writer, examination->facts.lines, false);
    write_facts(&writer, examination->facts.quotes, true);
    buffer_add(&writer.text, LAST_LINE "\n");
    return buffer_bytes(&writer.text);
}

static int figure(const Facts *facts, const char *name) {
    int64_t value = facts_number(facts, name);
    return value > 0 && value <= INT32_MAX ? (int)value : 0;
}

static const Plan *read_plan(const Facts *facts) {
    Plan *plan = ARENA_NEW(facts->arena, Plan);
    if (facts_text(facts, "plan_cpus"))
        *plan = (Plan){.name = "of the report",
                       .cpus = figure(facts, "plan_cpus"),
                       .memory_mib = figure(facts, "plan_memory_mib"),
                       .gpus = figure(facts, "plan_gpus"),
                       .gpu_memory_mib = figure(facts, "plan_gpu_memory_mib")};
    return facts_have(facts, "judged_as", "service") ? NULL : plan;
}

static const Image *read_image(const Facts *facts) {
    Image *image = ARENA_NEW(facts->arena, Image);
    *image = (Image){.name = "of the report",
                     .release = facts_text(facts, "image_release"),
                     .gpu = facts_text(facts, "image_gpu"),
                     .packages = facts_all(facts, "image_package")};
    return image->release ? image : NULL;
}

static bool check_whole(Context *ctx, const Facts *facts, const char *text) {
    const char *format = facts_text(facts, FORMAT_FACT);
    if (!format)
        return fail(ctx, ERROR_INVALID,
                    "It is not a report from `drover doctor --save`: it has no line \"" FORMAT_FACT ": %d\"",
                    SAVED_FORMAT);
    if (facts_all(facts, FORMAT_FACT).count > 1)
        return fail(ctx, ERROR_INVALID, "It holds several reports. Give each a file of its own");
    if (facts_number(facts, FORMAT_FACT) != SAVED_FORMAT)
        return fail(ctx, ERROR_INVALID, "It is a report of format %s, and this Drover reads format %d", format,
                    SAVED_FORMAT);
    if (!strstr(text, "\n" LAST_LINE) || facts_number(facts, "clock") < 0 || facts_number(facts, "judged_at") < 0)
        return fail(ctx, ERROR_INVALID,
                    "It is cut short: it needs the lines judged_at and clock, and \"" LAST_LINE "\"");
    return true;
}

Examination *saved_report_read(Context *ctx, Bytes file) {
    Arena *arena = ctx->arena;
    const char *text = unicode_from_file(arena, file);
    if (!text) {
        fail(ctx, ERROR_INVALID, "%s", unicode_file_fault(arena, file));
        return NULL;
    }
    Facts facts = facts_parse(arena, bytes_of(text));
    if (!check_whole(ctx, &facts, text))
        return NULL;
    Machine *machine = ARENA_NEW(arena, Machine);
    *machine = (Machine){.name = "The server",
                         .node_id = facts_text(&facts, "cluster_slurm_uid") != NULL,
                         .node_address = facts_text(&facts, "has_node_address") ? "192.0.2.254" : NULL,
                         .allow_console_host = facts_have(&facts, "console_host", "allowed"),
                         .hardware = facts_hardware(&facts)};
    machine->hardware.system_id = "saved";
    Examination *examination = ARENA_NEW(arena, Examination);
    *examination = (Examination){.arena = arena,
                                 .machine = machine,
                                 .plan = read_plan(&facts),
                                 .image = read_image(&facts),
                                 .image_brings_more = facts_text(&facts, "image_brings_more"),
                                 .slurm_uid = figure(&facts, "cluster_slurm_uid"),
                                 .facts = facts,
                                 .answered_at = facts_number(&facts, "judged_at") * SECOND_MS,
                                 .console_system_id = facts_text(&facts, "console_host") ? "saved" : NULL,
                                 .twin = facts_text(&facts, "has_twin") ? "another machine" : NULL};
    return examination;
}
