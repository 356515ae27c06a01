// `drover doctor --machine` and `--report`: preflight's verdict on one server, which is stored nowhere.
#include <stdio.h>

#include "base/files.h"
#include "commands/doctor/server.h"
#include "commands/options.h"
#include "model/catalog/catalog.h"
#include "model/kit/name.h"
#include "providers/pool/preflight.h"
#include "providers/pool/preflight_saved.h"

enum {
    EXIT_NOT_EXAMINED = 3
};

typedef struct {
    const char *host;
    const char *report;
    const char *plan_name;
    const char *image_name;
    const char *catalog;
    const char *save;

    const Plan *plan; // NULL also for `service`
    const Image *image;
} Question;

static bool read_question(Context *ctx, int argc, char **argv, Question *question) {
    if (!options_read(ctx, argc, argv,
                      (Option[]){{"machine", &question->host, NULL},
                                 {"report", &question->report, NULL},
                                 {"plan", &question->plan_name, NULL},
                                 {"image", &question->image_name, NULL},
                                 {"catalog", &question->catalog, NULL},
                                 {"save", &question->save, NULL},
                                 {0}}))
        return false;
    if (!question->host == !question->report || (question->report && question->save))
        return fail(ctx, ERROR_MALFORMED, "Give either --machine, with or without --save, or --report");
    if (question->catalog && !question->plan_name && !question->image_name)
        return fail(ctx, ERROR_MALFORMED, "--catalog is for finding a --plan or an --image");
    return !question->save || !file_exists(question->save) ||
           fail(ctx, ERROR_CONFLICT, "%s exists already, and is not overwritten", question->save);
}

// A fault in a file is told with the file's name.
static void blame_file(Context *ctx, const char *path) {
    if (ctx->error.kind != ERROR_INVALID)
        return;
    Error error = error_take(ctx);
    fail(ctx, ERROR_INVALID, "%s: %s", path, error.fields.count ? error.fields.items[0].message : error.message);
}

static const json_t *read_catalog(Context *ctx, const char *path) {
    Bytes content;
    if (!path)
        return catalog_read_shipped(ctx);
    const json_t *catalog = file_read(ctx, path, CATALOG_FILE_LIMIT, &content) ? catalog_parse(ctx, content) : NULL;
    blame_file(ctx, path);
    return catalog;
}

static const json_t *entry_named(const json_t *entries, const char *name) {
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (text_equal(json_get_text(json_array_get(entries, i), "name"), name))
            return json_array_get(entries, i);
    return NULL;
}

// As an import reads it, so that a figure which the console would refuse is not taken for 0.
static const json_t *field_of(Context *ctx, const CatalogKind *kind, const json_t *entry, const char *key) {
    for (size_t i = 0; i < kind->field_count; i++)
        if (text_equal(kind->fields[i].key, key))
            return catalog_field_read(ctx, &kind->fields[i], key, json_object_get(entry, key));
    return NULL;
}

static const Plan *plan_in_file(Context *ctx, const json_t *catalog, const char *name) {
    const json_t *entry = entry_named(json_object_get(catalog, "plans"), name);
    if (!entry)
        return NULL;
    Plan *plan = ARENA_NEW(ctx->arena, Plan);
    *plan = (Plan){.name = name,
                   .cpus = (int)json_integer_value(field_of(ctx, &CATALOG_PLANS, entry, "cpus")),
                   .memory_mib = json_integer_value(field_of(ctx, &CATALOG_PLANS, entry, "memory_mib")),
                   .gpus = (int)json_integer_value(field_of(ctx, &CATALOG_PLANS, entry, "gpus")),
                   .gpu_memory_mib = (int)json_integer_value(field_of(ctx, &CATALOG_PLANS, entry, "gpu_memory_mib"))};
    return plan;
}

static const Image *image_in_file(Context *ctx, const json_t *catalog, const char *name) {
    const json_t *families = json_object_get(catalog, "image_families");
    const json_t *entry = NULL;
    for (size_t i = 0; i < json_array_size(families) && !entry; i++)
        entry = entry_named(json_object_get(json_array_get(families, i), "versions"), name);
    if (!entry)
        return NULL;
    Image *image = ARENA_NEW(ctx->arena, Image);
    *image = (Image){.name = name,
                     .release = json_string_value(field_of(ctx, &CATALOG_IMAGES, entry, "release")),
                     .gpu = json_is_true(field_of(ctx, &CATALOG_IMAGES, entry, "gpu")),
                     .packages = json_get_texts(ctx->arena, entry, "packages"),
                     .setup_script = json_get_text(entry, "setup_script")};
    return image;
}

static const Plan *plan_in_console(Context *ctx, const char *name) {
    PlanList plans = plan_list(ctx);
    FOR_EACH (plan, plans)
        if (text_equal(plan->name, name))
            return plan;
    return NULL;
}

static bool find_entries(Context *ctx, Question *question) {
    bool wants_plan = question->plan_name && !text_equal(question->plan_name, MACHINE_SERVICE);
    const json_t *file = question->catalog || !ctx->db ? read_catalog(ctx, question->catalog) : NULL;
    const char *source = text_or(question->catalog, ctx->db ? "The console's catalog" : "The shipped catalog");
    if (failed(ctx))
        return false;
    if (wants_plan)
        question->plan =
            file ? plan_in_file(ctx, file, question->plan_name) : plan_in_console(ctx, question->plan_name);
    if (!text_is_empty(question->image_name))
        question->image =
            file ? image_in_file(ctx, file, question->image_name) : image_named(ctx, question->image_name);
    if (ctx->error.fields.count) {
        FieldError fault = error_take(ctx).fields.items[0];
        return fail(ctx, ERROR_INVALID, "%s: %s: %s", source, fault.field, fault.message);
    }
    if (wants_plan && !question->plan)
        return fail(ctx, ERROR_NOT_FOUND, "%s has no plan %s", source, name_quote(ctx->arena, question->plan_name));
    if (question->image_name && !question->image)
        return fail(ctx, ERROR_NOT_FOUND, "%s has no image %s", source, name_quote(ctx->arena, question->image_name));
    return !failed(ctx);
}

static Examination *read_report(Context *ctx, const char *path) {
    Bytes content;
    Examination *examination =
        file_read(ctx, path, SAVED_FILE_LIMIT, &content) ? saved_report_read(ctx, content) : NULL;
    blame_file(ctx, path);
    return examination;
}

// What is in order first, and faults last, where they stay on the screen.
static int print_verdict(Doctor *doctor, Examination examination) {
    FindingList notes = {0};
    examination.notes = &notes;
    FindingList findings = preflight_judge(&examination);
    FOR_EACH (note, notes) {
        doctor->subject = note->check;
        report_fine(doctor, "%s", note->fault);
    }
    for (int errors = 0; errors <= 1; errors++)
        FOR_EACH (finding, findings) {
            doctor->subject = finding->check;
            if (finding->is_error == errors)
                (errors ? report_fault : report_warning)(doctor, finding->fix, "%s", finding->fault);
        }
    return report_total(doctor, doctor->faults ? "Not ready: " : "Ready: ");
}

int doctor_machine(Doctor *doctor, int argc, char **argv) {
    Context *ctx = doctor->ctx;
    int64_t began = clock_ticks_ms();
    Question question = {0};
    if (!read_question(ctx, argc, argv, &question))
        return EXIT_NOT_EXAMINED;
    bool names_entries = question.plan_name || question.image_name;
    const char *silence = question.host || (names_entries && !question.catalog) ? server_find_console(ctx) : NULL;
    doctor->subject = "console";
    if (silence && question.host)
        report_skipped(doctor, text_format(ctx->arena, "Registered machines are not looked up: %s", silence));
    if (names_entries && !find_entries(ctx, &question))
        return EXIT_NOT_EXAMINED;
    Examination *examination =
        question.host ? server_examine(doctor, question.host, began) : read_report(ctx, question.report);
    if (!examination)
        return EXIT_NOT_EXAMINED;
    if (question.plan_name)
        examination->plan = question.plan;
    if (question.image)
        preflight_set_image(ctx, examination, question.image);
    int code = print_verdict(doctor, *examination);
    if (question.save && file_write_once(ctx, question.save, saved_report_write(examination), 0644))
        printf("Saved in %s. Read it before you send it.\n", question.save);
    return failed(ctx) ? EXIT_NOT_EXAMINED : code;
}
