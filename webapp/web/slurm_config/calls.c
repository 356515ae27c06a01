// The JSON calls. routes.c says what each takes and answers.
#include "web/kit/kit.h"
#include "web/slurm_config/fields.h"
#include "web/slurm_config/routes.h"

static void submit(Request *request, ConfigureRequest *wanted) {
    wanted->change.now = text_equal(wanted->when, "now");
    if (!wanted->change.now && !text_equal(text_or(wanted->when, "drain"), "drain")) {
        fail_field(request->ctx, "when", "when is drain or now");
        return;
    }
    Id operation_id = 0;
    const SlurmPreview *preview =
        slurm_change_submit(request->ctx, request->project, request->cluster, &wanted->change, &operation_id);
    json_t *body = ANSWER_OF(request, preview);
    if (body)
        JSON_SET(body, "{sI}", "jobs_ending", (json_int_t)(wanted->change.now ? preview->running_jobs : 0));
    reply_queued(request, operation_id, body);
}

void call_configure(Request *request) {
    ConfigureRequest wanted = {
        .change = {.config.has_partitions = input_has(request, "partitions"), .base_version = ANY_VERSION}};
    if (input_read(request, &CONFIGURE_INPUT, &wanted))
        submit(request, &wanted);
}

static const ConfigVersion *version_of(Request *request) {
    return config_history_named(request->ctx, request->cluster->id, request_parameter(request, "id"));
}

void call_restore_version(Request *request) {
    const ConfigVersion *version = version_of(request);
    if (!version)
        return;
    ConfigureRequest wanted = {.change = {.config = version->config, .base_version = ANY_VERSION, .restores = version}};
    if (input_read(request, &RESTORE_INPUT, &wanted))
        submit(request, &wanted);
}

void call_get_configuration(Request *request) {
    REPLY(request, config_history_current(request->ctx, request->cluster->id));
}

void call_get_version(Request *request) {
    REPLY(request, version_of(request));
}

void call_list_versions(Request *request) {
    Listing listing;
    int64_t total;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    ConfigVersionList versions = config_history_list(request->ctx, request->cluster->id, &listing, &total);
    REPLY_PAGE(request, versions, &listing, total, NULL);
}
