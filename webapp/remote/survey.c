#include "remote/survey.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <string.h>

#include "base/secret.h"
#include "base/unicode.h"
#include "model/kit/pattern.h"
#include "model/members/member_change.h"
#include "slurm/hardware.h"

enum {
    SURVEY_SECONDS = 120,
    HEAD_REPORT_LIMIT = 16 * 1024 * 1024, // every key of every member
    WORKER_REPORT_LIMIT = 256 * 1024,     // a prolog and an epilog
    VALUE_LIMIT = 256 * 1024,
    DEVICE_LIMIT = 64,
    GPU_NUMBER_LIMIT = 254,
    MEMBER_FIELDS = 5,
    GROUP_FIELDS_REPORTED = 3,
};

static const Pattern HOSTNAME = {"^[A-Za-z0-9._-]+$", 63, "letters, digits, hyphens and underscores"};

// A report starts with its number of lines. Output past the limit loses its start, and a partial report must not pass
// for a node that has fewer members or files.
static bool is_whole(Arena *arena, const ScriptCall *call) {
    const char *start = strstr(text_or(call->output.data, ""), "lines: ");
    int64_t lines = -1;
    for (const char *at = start; at && (at = strchr(at, '\n')); at++)
        lines++;
    return start && text_to_int(script_reported(arena, call, "lines"), lines, lines, &lines);
}

static void add_files(const Run *run, ScriptCall *call, bool is_marked) {
    bundle_add_flag(&call->files, "is-controller", call->node->roles & NODE_CONTROLLER);
    bundle_add_flag(&call->files, "is-login", call->node->roles & NODE_LOGIN);
    bundle_add_flag(&call->files, "is-worker", call->node->roles & NODE_WORKER);
    bundle_add_value(&call->files, "gpus", "%d", run->blueprint->plan->gpus);
    if (is_marked)
        bundle_add_value(&call->files, "expected-cluster", "%" PRId64, run->blueprint->cluster->id);
}

static void record_outcome(const Run *run, ScriptCall *call) {
    Arena *arena = run->ctx->arena;
    if (call->outcome == SCRIPT_SUCCEEDED && !is_whole(arena, call))
        *call = (ScriptCall){.node = call->node,
                             .outcome = SCRIPT_FAILED,
                             .exit_code = 1,
                             .output = bytes_of("Its report is too long, or was cut short")};
    // A connection that broke in mid-report leaves a part of it, which may hold a script's secrets.
    else if (call->outcome != SCRIPT_SUCCEEDED && script_reported(arena, call, "lines"))
        call->output = bytes_of("Its report was cut short");
    step_log_output(run->ctx, run->place, call->node->name, call->exit_code,
                    call->outcome == SCRIPT_SUCCEEDED ? bytes_of("") : call->output);
}

ScriptCalls survey_run(Run *run, NodeList nodes, bool are_marked) {
    Arena *arena = run->ctx->arena;
    Script script = {.path = "steps/survey.sh",
                     .seconds = SURVEY_SECONDS,
                     .files = {.arena = arena},
                     .output_limit = WORKER_REPORT_LIMIT};
    NodeList copies = {0};
    FOR_EACH (node, nodes) {
        Node *copy = LIST_PUSH(arena, &copies);
        *copy = *node;
        copy->cluster_id = 0; // so that another cluster's machine answers too
        if (!(copy->roles & NODE_WORKER))
            script.output_limit = HEAD_REPORT_LIMIT;
    }
    ScriptCalls calls = script_calls(arena, copies);
    for (size_t i = 0; i < calls.count; i++)
        add_files(run, &calls.items[i], are_marked);
    if (!script_run(run->ctx, &script, calls, NULL, NULL))
        return (ScriptCalls){0};
    FOR_EACH (call, calls)
        record_outcome(run, call);
    return calls;
}

bool survey_is_elsewhere(Arena *arena, const ScriptCall *call) {
    return call && call->outcome == SCRIPT_SUCCEEDED && script_reported(arena, call, "elsewhere");
}

bool survey_is_ours(Arena *arena, const ScriptCall *call) {
    return call && call->outcome == SCRIPT_SUCCEEDED && !script_reported(arena, call, "elsewhere");
}

const char *survey_text(Arena *arena, const ScriptCall *call, const char *name) {
    const char *value = script_reported(arena, call, name);
    return value ? step_log_printable(arena, bytes_of(value), VALUE_LIMIT) : NULL;
}

const char *survey_file(Arena *arena, const ScriptCall *call, const char *name) {
    const char *encoded = script_reported(arena, call, name);
    Bytes content;
    if (!encoded || !base64_decode(arena, encoded, &content))
        return NULL;
    const char *text = text_slice(arena, content.data, content.size);
    return strlen(text) == content.size && unicode_is_valid(content) ? text : NULL;
}

static const char *about(Arena *arena, const char *what, const char *name) {
    return text_format(arena, "%s %s", what, name);
}

static bool read_member(Context *ctx, const ScriptCall *login, const ScriptCall *controller, const char *word,
                        FoundMember *member) {
    Arena *arena = ctx->arena;
    TextList fields = text_split(arena, word, ':');
    if (fields.count != MEMBER_FIELDS)
        return false;
    const char *name = fields.items[0];
    const char *keys = survey_file(arena, login, about(arena, "keys", name));
    *member = (FoundMember){.login = name,
                            .uid = fields.items[1],
                            .is_missing = text_equal(fields.items[2], "missing"),
                            .is_open = text_equal(fields.items[2], "open"),
                            .sudo = text_equal(fields.items[3], "sudo"),
                            .home = fields.items[4],
                            .keys = text_split(arena, keys, '\n'),
                            .default_account = survey_text(arena, controller, about(arena, "default", name))};
    return *member->uid && (keys || !script_reported(arena, login, about(arena, "keys", name)));
}

// What Drover last wrote or, where the controller has no note of that, what Slurm has.
static void read_values(Arena *arena, const ScriptCall *controller, FoundGroup *group) {
    TextList written = text_words(arena, survey_text(arena, controller, about(arena, "written", group->name)));
    member_group_read_values(arena, survey_text(arena, controller, about(arena, "limits", group->name)), group->values);
    for (size_t i = 0; i < GROUP_VALUE_COUNT && written.count == GROUP_VALUE_COUNT; i++)
        text_to_int(text_split(arena, written.items[i], '@').items[0], NO_LIMIT, INT64_MAX, &group->values[i]);
    // Root may have set the fair share to "parent" or 0. Drover can store neither, so the record gets 1.
    if (group->values[GROUP_FAIR_SHARE] < 1)
        group->values[GROUP_FAIR_SHARE] = 1;
}

static bool read_group(Arena *arena, const ScriptCall *controller, const char *word, FoundGroup *group) {
    TextList fields = text_split(arena, word, ':');
    if (fields.count != GROUP_FIELDS_REPORTED)
        return false;
    *group = (FoundGroup){.name = fields.items[0],
                          .gid = fields.items[1],
                          .values = {1, NO_LIMIT, NO_LIMIT, NO_LIMIT},
                          .members = text_split(arena, fields.items[2], ',')};
    read_values(arena, controller, group);
    return *group->gid;
}

bool survey_roster(Context *ctx, const ScriptCall *login, const ScriptCall *controller, FoundRoster *roster) {
    Arena *arena = ctx->arena;
    TextList members = text_words(arena, survey_text(arena, login, "members"));
    TextList groups = text_words(arena, survey_text(arena, login, "groups"));
    *roster = (FoundRoster){0};
    if (members.count > MEMBER_LIMIT || groups.count > GROUP_LIMIT)
        return fail(ctx, ERROR_EXTERNAL, "The login node has more than %d members or %d groups", MEMBER_LIMIT,
                    GROUP_LIMIT);
    bool is_readable = script_reported(arena, login, "members") && script_reported(arena, login, "groups");
    for (size_t i = 0; i < members.count && is_readable; i++)
        is_readable = read_member(ctx, login, controller, members.items[i], LIST_PUSH(arena, &roster->members));
    for (size_t i = 0; i < groups.count && is_readable; i++)
        is_readable = read_group(arena, controller, groups.items[i], LIST_PUSH(arena, &roster->groups));
    return is_readable || fail(ctx, ERROR_EXTERNAL, "The login node's list of them cannot be read");
}

static NodeDevices read_devices(Arena *arena, const ScriptCall *call) {
    TextList addresses = text_words(arena, survey_text(arena, call, "addresses"));
    TextList gpus = text_words(arena, survey_text(arena, call, "gpu_numbers"));
    NodeDevices devices = {0};
    struct in6_addr bytes;
    int64_t number;
    for (size_t i = 0; i < addresses.count && i < DEVICE_LIMIT; i++)
        if (inet_pton(strchr(addresses.items[i], ':') ? AF_INET6 : AF_INET, addresses.items[i], &bytes) == 1)
            text_list_add(arena, &devices.addresses, addresses.items[i]);
    for (size_t i = 0; i < gpus.count && i < GPU_NUMBER_LIMIT; i++)
        if (text_to_int(gpus.items[i], 0, GPU_NUMBER_LIMIT, &number))
            text_list_add(arena, &devices.gpu_numbers, gpus.items[i]);
    return devices;
}

FoundWorker survey_worker(Arena *arena, const ScriptCall *call) {
    Context quiet = {.arena = arena};
    const char *hostname = text_or(survey_text(arena, call, "hostname"), "");
    TextList mark = text_words(arena, survey_text(arena, call, "lifecycle"));
    FoundWorker worker = {
        .has_joined = survey_text(arena, call, "name") != NULL,
        .facts = {pattern_check(&quiet, "hostname", "hostname", &HOSTNAME, hostname) ? hostname : NULL,
                  slurm_hardware_from_report(arena, survey_text(arena, call, "hardware"))},
        .devices = read_devices(arena, call),
    };
    if (mark.count)
        text_to_int(mark.items[mark.count - 1], 1, INT64_MAX, &worker.earlier_id);
    return worker;
}
