#include "model/jobs/job_row.h"

Job job_from(Row row) {
    return (Job){
        .id = row_text(row, "id"),
        .number = row_int(row, "number"),
        .part = row_int(row, "part"),
        .tasks = (int)row_int(row, "tasks"),
        .raw_id = row_int(row, "raw_id"),
        .name = row_text(row, "name"),
        .user = row_text(row, "user_name"),
        .uid = row_int_or(row, "uid", -1),
        .account = row_text(row, "account"),
        .partition = row_text(row, "partition"),
        .qos = row_text(row, "qos"),
        .state = row_text(row, "state"),
        .reason = row_text(row, "reason"),
        .exit_code = (int)row_int(row, "exit_code"),
        .exit_signal = (int)row_int(row, "exit_signal"),
        .gpus = (int)row_int(row, "gpus"),
        .cpus = (int)row_int(row, "cpus"),
        .memory_mib = row_int(row, "memory_mib"),
        .node_count = (int)row_int(row, "node_count"),
        .node_list = row_text(row, "node_list"),
        .nodes = row_texts(row, "nodes"),
        .limit_minutes = row_int(row, "limit_minutes"),
        .submitted_at = row_time(row, "submitted_at"),
        .started_at = row_time(row, "started_at"),
        .ended_at = row_time(row, "ended_at"),
        .resized_at = row_time(row, "resized_at"),
        .expected_at = row_time(row, "expected_at"),
        .comment = row_text(row, "comment"),
        .work_dir = row_text(row, "work_dir"),
        .command = row_text(row, "command"),
        .output_pattern = row_text(row, "output_pattern"),
        .error_pattern = row_text(row, "error_pattern"),
        .batch_host = row_text(row, "batch_host"),
        .submitted_name = row_text(row, "submitted_name"),
        .name_at_start = row_text(row, "name_at_start"),
        .run_seconds = row_int_or(row, "run_seconds", -1),
        .suspended_seconds = row_int(row, "suspended_seconds"),
        .no_requeue = row_bool(row, "no_requeue"),
        .is_exclusive = row_bool(row, "is_exclusive"),
        .is_preempted = row_bool(row, "is_preempted"),
        .restarts = (int)row_int(row, "restarts"),
        .dependency = row_text(row, "dependency"),
        .reservation = row_text(row, "reservation"),
        .required_nodes = row_texts(row, "required_nodes"),
        .features = row_text(row, "features"),
    };
}

JobList jobs_from(Rows rows) {
    JobList jobs = {ARENA_ARRAY(rows.arena, Job, rows.count), rows.count, rows.count};
    for (size_t i = 0; i < rows.count; i++)
        jobs.items[i] = job_from(rows_at(rows, i));
    return jobs;
}
