#include "gpu/check_report.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/json.h"

enum {
    TIMED_OUT = 124,
    KILLED = 137,
    BANDWIDTH_LIMIT = 1000000,
};

const char *const CHECK_TEST_NAMES[TEST_COUNT] = {"dcgm", "nccl", "nccl_pair", "rdma"};

typedef struct {
    TextList lines;
    int64_t status;
    int64_t ranks; // that NCCL should have had
} Section;

static const char *after(const char *text, const char *beginning) {
    return text_starts_with(text, beginning) ? text + strlen(beginning) : NULL;
}

static double bandwidth_in(const char *text) {
    double value = g_ascii_strtod(text, NULL);
    return value > 0 && value < BANDWIDTH_LIMIT ? value : 0;
}

// Tools end on a trace or a farewell, so the first line that sounds like a complaint says most.
static const char *complaint_in(Arena *arena, TextList lines) {
    const char *last = NULL;
    FOR_EACH_TEXT (line, lines) {
        const char *lower = text_lower(arena, line);
        if (strstr(lower, "error") || strstr(lower, "fail") || strstr(lower, "unable") || strstr(lower, "couldn't"))
            return text_trim(arena, line);
        last = text_or(text_trim(arena, line), last);
    }
    return text_or(last, "It printed nothing");
}

static Measurement no_result(Arena *arena, const char *tool, const Section *section) {
    bool is_late = section->status == TIMED_OUT || section->status == KILLED;
    return (Measurement){
        .outcome = OUTCOME_ERROR,
        .detail = is_late ? text_format(arena, "%s did not finish in time", tool)
                          : text_format(arena, "%s gave no result: %s", tool, complaint_in(arena, section->lines)),
        .evidence = text_join(arena, section->lines, "\n")};
}

// Numbers from DCGM's dcgm_errors.h that are about software, permissions, settings, memory that another program
// holds, or the diagnostic itself.
static bool is_about_set_up(const json_t *warning) {
    static const int IDS[] = {18, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 32, 37, 44, 47, 48, 49,  53,  55,
                              56, 60, 61, 67, 68, 72, 73, 74, 77, 78, 82, 89, 90, 91, 96, 97, 117, 124, 130};
    for (size_t i = 0; i < COUNT_OF(IDS); i++)
        if (json_get_int(warning, "error_id") == IDS[i])
            return true;
    return false;
}

typedef struct {
    size_t passed;
    TextList faults;
    TextList warnings;
} DcgmFindings;

// 4.x has entities, 3.x "gpu_id" or "gpu_ids", and a test of the whole node has none of them.
static const char *place_of(Arena *arena, const json_t *result) {
    const json_t *id = json_object_get(result, "entity_id");
    id = id ? id : json_object_get(result, "gpu_id");
    id = id ? id : json_object_get(result, "gpu_ids");
    const char *group = text_or(json_get_text(result, "entity_group"), "GPU");
    if (json_is_integer(id))
        return text_format(arena, " on %s %" PRId64, group, (int64_t)json_integer_value(id));
    return json_is_string(id) ? text_format(arena, " on %s %s", group, json_string_value(id)) : "";
}

// "warnings" is a list of objects, or in early releases of 3.x a text or a list of texts.
static void read_result(Arena *arena, const char *test, const json_t *result, DcgmFindings *found) {
    const char *status = text_or(json_get_text(result, "status"), "");
    bool fails = strcasecmp(status, "Fail") == 0;
    found->passed += strcasecmp(status, "Pass") == 0;
    if (!fails && strcasecmp(status, "Warn") != 0)
        return;
    const json_t *warnings = json_object_get(result, "warnings");
    const char *said = json_string_value(warnings);
    bool is_set_up = json_array_size(warnings) > 0;
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const json_t *warning = json_array_get(warnings, i);
        if (is_set_up)
            said = text_or(json_string_value(warning), json_get_text(warning, "warning"));
        is_set_up = is_set_up && is_about_set_up(warning);
    }
    text_list_format(arena, fails && !is_set_up ? &found->faults : &found->warnings, "DCGM's %s test %s%s%s%s", test,
                     fails ? "failed" : "warns", place_of(arena, result), said ? ": " : "", text_or(said, ""));
}

// The summary of 4.x repeats the results, and has the warnings that belong to no GPU. Those are the cause of a result
// that failed without any of its own.
static void read_test(Arena *arena, const json_t *test, DcgmFindings *found) {
    const char *name = text_or(json_get_text(test, "name"), "unnamed");
    const json_t *results = json_object_get(test, "results");
    const json_t *summary = json_object_get(test, "test_summary");
    bool summary_explains = json_object_get(summary, "warnings");
    size_t before = found->faults.count + found->warnings.count;
    for (size_t i = 0; i < json_array_size(results); i++)
        if (!summary_explains || json_object_get(json_array_get(results, i), "warnings"))
            read_result(arena, name, json_array_get(results, i), found);
    if (summary_explains || found->faults.count + found->warnings.count == before)
        read_result(arena, name, summary, found);
}

// Where it finds no host engine, dcgmi says so before its JSON and starts one of its own.
static Measurement read_dcgm(Arena *arena, const Section *section) {
    const char *start = strchr(text_join(arena, section->lines, "\n"), '{');
    const json_t *root = start ? json_keep(arena, json_loads(start, JSON_DISABLE_EOF_CHECK, NULL)) : NULL;
    const json_t *diagnostic = json_object_get(root, "DCGM Diagnostic");
    diagnostic = diagnostic ? diagnostic : json_object_get(root, "DCGM GPU Diagnostic");
    DcgmFindings found = {0};
    const json_t *categories = json_object_get(diagnostic, "test_categories");
    for (size_t c = 0; c < json_array_size(categories); c++) {
        const json_t *tests = json_object_get(json_array_get(categories, c), "tests");
        for (size_t t = 0; t < json_array_size(tests); t++)
            read_test(arena, json_array_get(tests, t), &found);
    }
    Measurement none = no_result(arena, "dcgmi", section);
    const char *error = text_or(json_get_text(diagnostic, "runtime_error"), json_get_text(root, "runtime_error"));
    if (section->status == TIMED_OUT || section->status == KILLED)
        return none;
    if (found.faults.count)
        return (Measurement){OUTCOME_FAULT, 0, found.faults.items[0], text_join(arena, found.faults, "\n")};
    if (found.warnings.count && !error)
        return (Measurement){OUTCOME_WARNING, 0, found.warnings.items[0], text_join(arena, found.warnings, "\n")};
    if (found.passed && !error && section->status == 0)
        return (Measurement){.outcome = OUTCOME_SOUND};
    if (error)
        none.detail = text_format(arena, "DCGM could not run: %s", error);
    else if (diagnostic && section->status == 0)
        none.detail = "DCGM skipped every test";
    return none;
}

static const char *value_after(TextList lines, const char *label) {
    FOR_EACH_TEXT (line, lines)
        if (text_starts_with(line, label) && strchr(line, ':'))
            return strchr(line, ':') + 1;
    return "";
}

static Measurement read_nccl(Arena *arena, const Section *section) {
    Measurement read = no_result(arena, "NCCL's all-reduce", section);
    double bandwidth = bandwidth_in(value_after(section->lines, "# Avg bus bandwidth"));
    int64_t ranks = 0;
    FOR_EACH_TEXT (line, section->lines)
        ranks += line[0] == '#' && strstr(line, " Rank ") && strstr(line, " Pid ");
    if (strstr(value_after(section->lines, "# Out of bounds values"), "FAILED"))
        return (Measurement){OUTCOME_FAULT, 0, "NCCL's all-reduce gave wrong sums", read.evidence};
    if (!bandwidth || section->status != 0)
        return read;
    // Without a working MPI each worker runs by itself, and prints its own much higher figure.
    size_t runs = 0;
    FOR_EACH_TEXT (line, section->lines)
        runs += text_starts_with(line, "# Avg bus bandwidth");
    if (runs > 1 || ranks != section->ranks)
        return (Measurement){
            OUTCOME_SKIPPED, 0,
            text_format(arena, "The all-reduce did not join all %" PRId64 " GPUs in one run", section->ranks),
            read.evidence};
    return (Measurement){OUTCOME_SOUND, bandwidth, NULL, read.evidence};
}

// Under a heading, a row of: bytes, iterations, peak, average and message rate.
static Measurement read_rdma(Arena *arena, const Section *section) {
    Measurement read = {.outcome = OUTCOME_SOUND};
    TextList figures = {0};
    const char *adapter = NULL;
    size_t adapters = 0;
    bool is_next = false;
    FOR_EACH_TEXT (line, section->lines) {
        if (text_starts_with(line, "Adapter: ")) {
            adapter = after(line, "Adapter: ");
            adapters++;
        }
        TextList words = text_words(arena, line);
        int64_t bytes;
        if (is_next && adapter && words.count >= 5 && text_to_int(words.items[0], 1, INT64_MAX, &bytes)) {
            double average = bandwidth_in(words.items[3]);
            if (average)
                text_list_format(arena, &figures, "%s: %.1f Gb/s", adapter, average);
            if (average && (!read.bandwidth || average < read.bandwidth))
                read = (Measurement){OUTCOME_SOUND, average, adapter, NULL};
            is_next = false;
        }
        is_next = is_next || strstr(line, "BW average[Gb/sec]");
    }
    if (!figures.count || figures.count != adapters || section->status != 0)
        return no_result(arena, "ib_write_bw", section);
    read.evidence = text_join(arena, figures, "\n");
    return read;
}

Measurement check_report_read(Arena *arena, const char *report, CheckTest test) {
    const char *frame = text_format(arena, "@ %s ", CHECK_TEST_NAMES[test]);
    TextList lines = text_split(arena, report, '\n');
    Section section = {0};
    bool is_inside = false;
    FOR_EACH_TEXT (line, lines) {
        const char *word = after(line, frame);
        if (!word && is_inside)
            text_list_add(arena, &section.lines, line);
        if (after(word, "skip "))
            return (Measurement){.outcome = OUTCOME_SKIPPED, .detail = after(word, "skip ")};
        if (after(word, "ranks "))
            text_to_int(after(word, "ranks "), 1, INT32_MAX, &section.ranks);
        if (is_inside && text_to_int(after(word, "exit "), 0, UINT8_MAX, &section.status))
            return (test == TEST_DCGM ? read_dcgm : test == TEST_RDMA ? read_rdma : read_nccl)(arena, &section);
        is_inside = is_inside || text_equal(word, "begin");
    }
    return (Measurement){.outcome = OUTCOME_ABSENT};
}
