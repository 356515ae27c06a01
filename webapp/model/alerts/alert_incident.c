#include "model/alerts/alert_incident.h"

#include "base/buffer.h"
#include "db/db.h"
#include "slurm/hostlist.h"

#define BREAKER_SUBJECT "many workers"
// Its kind may change, as when a worker with a broken GPU falls silent. Its alert stays where it is.
#define SIGNAL_OF_INCIDENT                                                                                             \
    "coalesce((select min(signal) from alerts where incident_id = i.id),"                                              \
    " case when i.kind in ('silence', 'boot') then 'node_down' else 'gpu_fault' end)"

enum {
    NEWS_MS = 10 * MINUTE_MS,     // after which a resolved incident is no longer told
    SETTLING_MS = 15 * SECOND_MS, // in which the breaker may yet halt incidents that open together
    JOBS_NAMED = 10,
};

static const char *const PROGRESS[][2] = {
    {"repairing", "Drover is repairing the worker"},
    {"asking", "The repair waits for an admin's approval"},
    {"halted", "The repair is halted, because many workers failed together"},
    {"attention", "Drover has given up, and a person is needed"},
    {"watching", "Repairs are off"},
    {"rebooted", "The worker was rebooted, and is well again"},
    {"replaced", "The worker was replaced"},
    {"recovered", "The worker has recovered"},
    {"removed", "The worker was removed"},
};

static bool is_in_state(Row incident, const char *state) {
    return text_equal(row_text(incident, "state"), state);
}

static Finding *finding_of(Observation *seen, const char *subject) {
    FOR_EACH (finding, seen->findings)
        if (text_equal(finding->subject, subject))
            return finding;
    return NULL;
}

// Without a summary a finding neither fires an alert nor resolves one.
static void mute(Observation *seen, const char *subject) {
    Finding *finding = finding_of(seen, subject);
    if (finding)
        finding->summary = NULL;
}

static const char *name_jobs(Arena *arena, TextList ids) {
    return text_format(arena, "job%s %s", ids.count == 1 ? "" : "s", text_name_some(arena, ids, JOBS_NAMED));
}

static void add_held(Arena *arena, Finding *finding, TextList held) {
    if (held.count)
        finding->summary = text_format(arena, "%s Faults keep hitting %s, so a person must release %s.",
                                       finding->summary, name_jobs(arena, held), held.count == 1 ? "it" : "them");
    FOR_EACH_TEXT (id, held)
        text_list_format(arena, &finding->needs, "job %s", id);
}

// `present` is what the signal itself finds wrong with the worker's GPUs, which may be more than when it began.
static Finding finding_from(Arena *arena, Row incident, const char *present) {
    const char *state = text_or(row_text(incident, "outcome"), row_text(incident, "state"));
    const char *progress = state;
    for (size_t i = 0; i < COUNT_OF(PROGRESS); i++)
        if (text_equal(state, PROGRESS[i][0]))
            progress = PROGRESS[i][1];
    const char *cause = row_text(incident, "cause");
    if (present)
        cause = text_equal(row_text(incident, "kind"), "gpu") ? present : text_format(arena, "%s; %s", cause, present);
    TextList hit = row_texts(incident, "hit");
    // The cause comes last, since it is the part that may be cut short.
    Finding finding = {
        .subject = row_text(incident, "node"),
        .incident_id = row_int(incident, "id"),
        .summary = text_format(arena, "%s.%s", progress,
                               hit.count ? text_format(arena, " The fault hit %s.", name_jobs(arena, hit)) : ""),
    };
    add_held(arena, &finding, row_texts(incident, "held"));
    finding.summary = text_format(arena, "%s Cause: %s", finding.summary, cause);
    if (is_in_state(incident, "asking") || is_in_state(incident, "attention"))
        text_list_add(arena, &finding.needs, state);
    return finding;
}

// What is resolved ends its alert, unless the signal still sees a fault. If it never had one, it fires first.
static void put(Context *ctx, const IncidentWatch *watch, Observation *seen, Finding finding, bool is_open,
                bool is_told) {
    Finding *own = finding_of(seen, finding.subject);
    bool is_firing = text_list_has(watch->firing, finding.subject);
    if (!is_open && (is_firing ? own && own->summary : is_told || !watch->is_soonest))
        return;
    finding.is_urgent = watch->is_soonest;
    finding.is_over = !is_open;
    finding.parts = own ? own->parts : 0;
    *(own ? own : LIST_PUSH(ctx->arena, &seen->findings)) = finding;
}

static void merge_worker(Context *ctx, const IncidentWatch *watch, Observation *seen, Row incident) {
    const char *node = row_text(incident, "node");
    const char *signal = row_text(incident, "signal");
    bool is_open = !is_in_state(incident, "resolved");
    bool was_halted = row_bool(incident, "was_halted");
    if (text_equal(signal, watch->signal) && (!was_halted || text_list_has(watch->firing, node))) {
        const Finding *own = is_open && text_equal(signal, "gpu_fault") ? finding_of(seen, node) : NULL;
        Finding finding = finding_from(ctx->arena, incident, own ? own->summary : NULL);
        put(ctx, watch, seen, finding, is_open, row_bool(incident, "is_told"));
        return;
    }
    // While nothing is being done to the worker, what the other signal finds is a further fault.
    bool is_untouched = is_in_state(incident, "watching") || is_in_state(incident, "asking");
    if (is_open && (was_halted || (!is_untouched && text_list_has(watch->attached, signal))))
        mute(seen, node);
}

// The breaker's alert stays with the signal that has it. It begins with that of most of its incidents.
static bool tells_breaker(Context *ctx, const IncidentWatch *watch, bool is_most) {
    TextList having = db_texts(ctx,
                               "select signal from alerts where cluster_id = $1 and subject = $2 and ended_at is null"
                               " and signal in ('gpu_fault', 'node_down')",
                               PARAMS(DB_INT(watch->cluster_id), BREAKER_SUBJECT));
    if (having.count)
        return text_list_has(having, watch->signal);
    return is_most ||
           !text_list_has(watch->attached, text_equal(watch->signal, "node_down") ? "gpu_fault" : "node_down");
}

typedef struct {
    size_t count;
    size_t down; // of them, those of `node_down`
    bool is_untold;
    const char *cause; // of the first that is open
    TextList open;
    TextList halted;
    TextList given_up;
    TextList held;
} Breaker;

static void add_to_breaker(Arena *arena, Breaker *breaker, Row incident) {
    breaker->count++;
    breaker->down += text_equal(row_text(incident, "signal"), "node_down");
    breaker->is_untold = breaker->is_untold || !row_bool(incident, "is_told");
    TextList held = row_texts(incident, "held");
    FOR_EACH_TEXT (id, held)
        if (!text_list_has(breaker->held, id))
            text_list_add(arena, &breaker->held, id);
    if (is_in_state(incident, "resolved"))
        return;
    breaker->cause = text_or(breaker->cause, row_text(incident, "cause"));
    text_list_add(arena, &breaker->open, row_text(incident, "node"));
    if (is_in_state(incident, "halted") || is_in_state(incident, "asking"))
        text_list_add(arena, &breaker->halted, row_text(incident, "node"));
    if (is_in_state(incident, "attention"))
        text_list_add(arena, &breaker->given_up, row_text(incident, "node"));
}

static Finding finding_of_breaker(Arena *arena, const Breaker *breaker) {
    Finding finding = {.subject = BREAKER_SUBJECT};
    Buffer summary = {.arena = arena};
    buffer_add(&summary, "Many workers failed together.");
    if (breaker->halted.count) {
        buffer_format(&summary, " Repairs are halted for %s, until an admin approves.",
                      text_count(arena, (int64_t)breaker->halted.count, "worker"));
        text_list_add(arena, &finding.needs, "halted");
    }
    if (breaker->given_up.count) {
        buffer_format(&summary, " Drover has given up on %s.", hostlist_compress(arena, breaker->given_up));
        text_list_add(arena, &finding.needs, "attention");
    }
    finding.summary = buffer_text(&summary);
    add_held(arena, &finding, breaker->held);
    finding.summary = breaker->open.count ? text_format(arena, "%s Not resolved: %s. First cause: %s", finding.summary,
                                                        hostlist_compress(arena, breaker->open), breaker->cause)
                                          : text_format(arena, "%s All their incidents are resolved.", finding.summary);
    return finding;
}

static void merge_breaker(Context *ctx, const IncidentWatch *watch, Observation *seen, const Breaker *breaker) {
    bool is_most = (2 * breaker->down >= breaker->count) == text_equal(watch->signal, "node_down");
    if (breaker->count && tells_breaker(ctx, watch, is_most))
        put(ctx, watch, seen, finding_of_breaker(ctx->arena, breaker), breaker->open.count > 0, !breaker->is_untold);
}

// A resolved incident that is told only now comes up once more, to end the alert that it fires.
static void note_told(Context *ctx, const IncidentWatch *watch, Row incident) {
    bool is_told = row_bool(incident, "is_told");
    if (!is_told || is_in_state(incident, "resolved"))
        db_run(ctx,
               "insert into incidents_told values ($1, $2, $3, $4)"
               " on conflict (incident_id, rule_id) do update set is_over = $3, held = $4",
               PARAMS(row_text(incident, "id"), DB_INT(watch->rule_id), DB_BOOL(is_told), row_text(incident, "held")));
}

static bool is_fresh(const Context *ctx, Row incident) {
    return !is_in_state(incident, "resolved") && ctx->now - row_time(incident, "opened_at") < SETTLING_MS;
}

// A worker's next incident waits a round, until the end of the one before has been told. One that is over
// comes up again if a job is held after that.
static void merge_incidents(Context *ctx, const IncidentWatch *watch, Observation *seen) {
    Rows incidents = db_query(
        ctx,
        "select distinct on (n.name) i.id, i.kind, i.state, i.outcome, i.cause, i.was_halted, i.opened_at, n.name as node,"
        "  jobs.held <@ t.held as is_told, jobs.*, " SIGNAL_OF_INCIDENT " as signal"
        " from incidents i join nodes n on n.id = i.node_id"
        " left join incidents_told t on (t.incident_id, t.rule_id) = (i.id, $2),"
        " lateral (select array_agg(distinct job_id) as hit,"
        "  coalesce(array_agg(distinct job_id::text collate \"default\") filter (where fate = 'held'), '{}') as held"
        "  from incident_jobs where incident_id = i.id and is_hit) jobs"
        " where i.cluster_id = $1 and (i.resolved_at is null or i.resolved_at > $3)"
        "  and (t.is_over and jobs.held <@ t.held) is not true"
        " order by n.name, i.id",
        PARAMS(DB_INT(watch->cluster_id), DB_INT(watch->rule_id), DB_TIME(ctx->now - NEWS_MS)));
    Breaker breaker = {0};
    size_t fresh = 0;
    FOR_EACH_ROW (incident, incidents)
        fresh += is_fresh(ctx, incident);
    FOR_EACH_ROW (incident, incidents) {
        if (fresh > 1 && is_fresh(ctx, incident) && !row_bool(incident, "was_halted") &&
            !row_bool(incident, "is_told")) {
            mute(seen, row_text(incident, "node"));
            continue;
        }
        merge_worker(ctx, watch, seen, incident);
        if (row_bool(incident, "was_halted"))
            add_to_breaker(ctx->arena, &breaker, incident);
        note_told(ctx, watch, incident);
    }
    merge_breaker(ctx, watch, seen, &breaker);
}

// A repair's own operations, and the jobs that hang until it stops them.
static void mute_consequences(Context *ctx, const IncidentWatch *watch, Observation *seen) {
    TextList subjects = db_texts(
        ctx,
        "with told as (select * from incidents i where cluster_id = $1 and (resolved_at is null or resolved_at > $3)"
        "  and " SIGNAL_OF_INCIDENT " = any($2))"
        " select 'operation ' || operation_id from told where operation_id is not null"
        " union select 'operation ' || s.operation_id from told join incident_steps s on s.incident_id = told.id"
        "  where s.operation_id is not null"
        " union select 'job ' || job_id from told join incident_jobs on incident_id = told.id"
        "  where resolved_at is null and is_hit and fate = 'running'",
        PARAMS(DB_INT(watch->cluster_id), db_array(ctx->arena, watch->attached), DB_TIME(ctx->now - DAY_MS)));
    FOR_EACH_TEXT (subject, subjects)
        mute(seen, subject);
}

void alert_incidents_merge(Context *ctx, const IncidentWatch *watch, Observation *seen) {
    if (text_equal(watch->signal, "gpu_fault") || text_equal(watch->signal, "node_down"))
        merge_incidents(ctx, watch, seen);
    else if (seen->findings.count &&
             (text_equal(watch->signal, "operation_failed") || text_equal(watch->signal, "gpu_idle")))
        mute_consequences(ctx, watch, seen);
}
