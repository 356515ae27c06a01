#include "model/jobs/job.h"

#include <inttypes.h>
#include <string.h>

#include "base/unicode.h"
#include "model/jobs/job_row.h"

#define STATES_IN_ORDER "state <> 'RUNNING', state <> 'COMPLETED', state"

enum {
    CONDITIONS_MOST = 8,
    FIRST_PAGE_MOST = 100,
};

// Put together from constants, so that each set of filters has a plan of its own.
typedef struct {
    Buffer sql;
    const char *values[CONDITIONS_MOST];
    size_t count;
    bool is_counted;          // the tables of counters can answer them
    const char *jobs;         // "TABLE where CONDITIONS": the rows that match,
    const char *counts;       // and the same as `rows` and `tasks`: of all jobs,
    const char *array_counts; // and of arrays, with their `number`
} Selection;

// Gives the value's place in a statement.
static const char *parameter(Arena *arena, Selection *selection, const char *value) {
    selection->values[selection->count++] = text_copy(arena, value);
    return text_format(arena, "$%zu", selection->count);
}

static DbParams params_of(const Selection *selection) {
    return (DbParams){selection->values, selection->count};
}

// The value goes between the two halves.
static void require(Arena *arena, Selection *selection, const char *before, const char *value, const char *after) {
    if (value)
        buffer_format(&selection->sql, " and %s%s%s", before, parameter(arena, selection, value), after);
}

// A pending job may have several partitions.
static Selection select_jobs(Arena *arena, Id cluster_id, const JobFilter *filter, const char *state,
                             const char *search) {
    Selection selection = {.sql = {.arena = arena}, .is_counted = !filter->node && !filter->array && !search};
    parameter(arena, &selection, DB_INT(cluster_id));
    require(arena, &selection, "state = upper(", state, ")");
    require(arena, &selection, "user_name = ", filter->user, "");
    require(arena, &selection, "", filter->partition, " = any(string_to_array(partition, ','))");
    require(arena, &selection, "", filter->node, " = any(nodes)");
    require(arena, &selection, IS_TASK " and number = ", filter->array, "");
    require(arena, &selection, "concat_ws(' ', id, name, user_name, comment) ilike ",
            search ? db_containing(arena, search) : NULL, "");
    const char *conditions = buffer_text(&selection.sql);
    const char *table = filter->history ? "finished" : "live";
    selection.jobs = text_format(arena, "%s%s", filter->history ? FROM_HISTORY : FROM_QUEUE, conditions);
    if (selection.is_counted) {
        selection.counts = text_format(arena, "%s_job_counts where cluster_id = $1 and rows > 0%s", table, conditions);
        selection.array_counts = text_format(arena, "%s_array_counts where cluster_id = $1%s", table, conditions);
    } else {
        selection.counts = text_format(arena, "(select 1 as rows, * from %s) matching where true", selection.jobs);
        selection.array_counts = text_format(arena, "%s and " IS_TASK, selection.counts);
    }
    return selection;
}

static const char *order_of(Context *ctx, const JobFilter *filter, const Listing *listing) {
    const SortKey keys[] = {
        {"id", "number"},
        {"name", "name"},
        {"user", "user_name"},
        {"partition", "partition"},
        {"state", "state"},
        {"gpus", "gpus"},
        {"time", filter->history ? "ended_at" : "submitted_at"},
    };
    const char *usual = filter->history ? "ended_at desc, number desc, part desc"
                        : filter->state ? "number, part"
                                        : "state = 'PENDING', number, part";
    return listing_order(ctx, listing, keys, COUNT_OF(keys), usual,
                         listing->descending ? "number desc, part desc, submitted_at" : "number, part, submitted_at");
}

static bool check_filter(Context *ctx, const JobFilter *filter) {
    const char *const filters[][2] = {
        {"state", filter->state}, {"user", filter->user}, {"partition", filter->partition}, {"node", filter->node}};
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        if (unicode_length(filters[i][1]) > LISTING_SEARCH_LIMIT)
            fail_field(ctx, filters[i][0], "A filter may have at most %d characters", LISTING_SEARCH_LIMIT);
    int64_t number;
    if (filter->array && !text_to_int(filter->array, 0, UINT32_MAX, &number))
        fail_field(ctx, "array", "An array is named by its number, such as 812");
    return !failed(ctx);
}

static int64_t count_entries(Context *ctx, const Selection *selection, bool fold_arrays) {
    const char *all = text_format(ctx->arena, "select coalesce(sum(rows), 0) from %s", selection->counts);
    return db_int(ctx,
                  !fold_arrays ? all
                               : text_format(ctx->arena,
                                             "select (%s) - coalesce(sum(rows - 1), 0) from ("
                                             " select sum(rows) as rows from %s group by number, user_name) arrays",
                                             all, selection->array_counts),
                  params_of(selection));
}

// The jobs that are no tasks, and of each array the task that comes first. Slurm may give a number out again, so an
// array is told by its owner too. In the usual order the counters tell which arrays can be on the page.
static const char *folded_jobs(Arena *arena, Selection *selection, const JobFilter *filter, const Listing *listing,
                               const char *order) {
    const char *reach = !listing->limit ? "all"
                        : listing->offset == 0 && listing->limit <= FIRST_PAGE_MOST
                            ? text_format(arena, "%" PRId64, listing->limit)
                            : parameter(arena, selection, DB_INT(listing->offset + listing->limit));
    const char *tasks =
        selection->is_counted && text_is_empty(listing->sort)
            ? text_format(arena,
                          "select task.* from (select number, user_name from %s group by 1, 2 order by %s limit %s) a,"
                          " lateral (select * from %s and " IS_TASK " and number = a.number and user_name = a.user_name"
                          "  %s limit 1) task",
                          selection->array_counts,
                          filter->history ? "max(last_ended_at) desc, number desc"
                                          : "bool_and(state = 'PENDING'), number",
                          reach, selection->jobs, order)
            : text_format(arena,
                          "select distinct on (number, user_name) * from %s and " IS_TASK
                          " order by number, user_name,%s",
                          selection->jobs, order + strlen(" order by"));
    return text_format(arena, "((select * from %s and " IS_NO_TASK "%s limit %s) union all (%s)) folded",
                       selection->jobs, order, reach, tasks);
}

// An array of which only one row matches stays that row.
static void count_folded(Context *ctx, Selection selection, JobList jobs) {
    TextList numbers = {0};
    FOR_EACH (job, jobs)
        if (job_is_task(job))
            text_list_format(ctx->arena, &numbers, "%" PRId64, job->number);
    if (!numbers.count)
        return;
    const char *sql =
        text_format(ctx->arena,
                    "select * from (select number, user_name, state, sum(tasks) as jobs,"
                    "  sum(sum(rows)) over (partition by number, user_name) as rows from %s and number = any(%s)"
                    "  group by 1, 2, 3) counted where rows > 1 order by " STATES_IN_ORDER " limit 10000",
                    selection.array_counts, parameter(ctx->arena, &selection, db_array(ctx->arena, numbers)));
    Rows rows = db_query(ctx, sql, params_of(&selection));
    FOR_EACH_ROW (row, rows) {
        int64_t number = row_int(row, "number");
        FOR_EACH (job, jobs)
            if (job->number == number && job_is_task(job) && text_equal(job->user, row_text(row, "user_name")))
                *LIST_PUSH(ctx->arena, &job->folded) = (JobCount){row_text(row, "state"), row_int(row, "jobs")};
    }
}

static JobList list_jobs(Context *ctx, Id cluster_id, const JobFilter *filter, const Listing *listing, int64_t *total) {
    Arena *arena = ctx->arena;
    const char *order = order_of(ctx, filter, listing);
    bool fold_arrays = filter->fold_arrays && !filter->array;
    Selection selection = select_jobs(arena, cluster_id, filter, filter->state, listing->search);
    *total = failed(ctx) ? 0 : count_entries(ctx, &selection, fold_arrays);
    if (*total == 0)
        return (JobList){0};
    Selection paged = selection;
    const char *sql = text_format(arena, "select %s from %s%s", filter->history ? AS_IN_QUEUE : "*",
                                  fold_arrays ? folded_jobs(arena, &paged, filter, listing, order) : paged.jobs, order);
    JobList jobs = jobs_from(listing_query(ctx, listing, sql, params_of(&paged)));
    if (fold_arrays)
        count_folded(ctx, selection, jobs);
    return jobs;
}

static JobCountList count_states(Context *ctx, Id cluster_id, const JobFilter *filter, const char *search) {
    Selection selection = select_jobs(ctx->arena, cluster_id, filter, NULL, search);
    Rows rows = db_query(ctx,
                         text_format(ctx->arena,
                                     "select state, sum(tasks) as jobs from %s group by state order by " STATES_IN_ORDER
                                     " limit 30",
                                     selection.counts),
                         params_of(&selection));
    JobCountList counts = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &counts) = (JobCount){row_text(row, "state"), row_int(row, "jobs")};
    return counts;
}

JobCountList job_counts(Context *ctx, Id cluster_id, const JobFilter *filter) {
    return count_states(ctx, cluster_id, filter, NULL);
}

JobPage job_page(Context *ctx, Id cluster_id, const JobFilter *filter, const Listing *listing) {
    JobPage page = {0};
    if (!check_filter(ctx, filter))
        return page;
    db_begin_reading(ctx);
    page.jobs = list_jobs(ctx, cluster_id, filter, listing, &page.total);
    page.counts = count_states(ctx, cluster_id, filter, listing->search);
    db_end_reading(ctx);
    return page;
}
