#include "model/nodes/node_reading.h"

#include "base/json.h"
#include "base/settings.h"
#include "db/db.h"
#include "model/nodes/gpu_slice.h"

#define DB_KNOWN(number) ((number) < 0 ? NULL : DB_INT(number))

static json_t *json_known(int64_t number) {
    return number < 0 ? json_null() : json_integer(number);
}

static const char *printed(Context *ctx, json_t *rows) {
    return json_print(ctx->arena, json_keep(ctx->arena, rows));
}

static void store_machine(Context *ctx, Id node_id, const NodeReading *reading) {
    db_run(
        ctx,
        "with booted as (insert into node_boots select $1::bigint, $3::text, $4::timestamptz"
        "  where $4::timestamptz is not null on conflict do nothing)"
        " insert into node_readings as old values ($1, null, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12,"
        "  case when $12::text is not null then $2::timestamptz end, case when not $13 then $2::timestamptz end,"
        "  $14, $15, 0, $16)"
        " on conflict (node_id) do update set fault = null, read_at = $2, boot = $3, booted_at = $4, cpu_percent = $5,"
        "  memory_used_mib = $6, memory_total_mib = $7, disk_used_mib = $8, disk_total_mib = $9,"
        "  clock_offset_ms = $10, gpu_source = $11, awaits_slurmd = $14, cuda_fault = $15, own_checks = $16,"
        "  gpu_recoveries = case when old.boot = $3 then old.gpu_recoveries else 0 end,"
        "  gpus_read_at = case when $13 and old.boot = $3 then old.gpus_read_at else excluded.gpus_read_at end,"
        "  gpu_fault = case when $13 and old.boot = $3 then old.gpu_fault else $12 end,"
        "  gpu_fault_since = case when $13 and old.boot = $3 then old.gpu_fault_since"
        "   when $12 is not null and old.boot = $3 then coalesce(old.gpu_fault_since, $2) else excluded.gpu_fault_since end",
        PARAMS(DB_INT(node_id), DB_TIME(ctx->now), reading->boot, DB_TIME(reading->booted_at),
               DB_KNOWN(reading->cpu_percent), DB_KNOWN(reading->memory.used_mib), DB_KNOWN(reading->memory.total_mib),
               DB_KNOWN(reading->disk.used_mib), DB_KNOWN(reading->disk.total_mib), DB_INT(reading->clock_offset_ms),
               reading->gpu_source, reading->gpu_fault, DB_BOOL(reading->gpus_are_pending),
               DB_BOOL(reading->awaits_slurmd), reading->cuda_fault,
               own_checks_print(ctx->arena, &reading->own_checks, reading->node_faults)));
}

static void store_mounts(Context *ctx, Id node_id, const NodeReading *reading) {
    json_t *rows = json_array();
    FOR_EACH (mount, reading->mounts)
        json_array_append_new(rows, json_pack("{s:s, s:s?, s:o, s:o}", "path", mount->path, "fault", mount->fault,
                                              "used_mib", json_known(mount->space.used_mib), "total_mib",
                                              json_known(mount->space.total_mib)));
    db_run(ctx,
           "with new as (select * from json_populate_recordset(null::mount_readings, $2)),"
           " gone as (delete from mount_readings where node_id = $1 and path not in (select path from new))"
           " insert into mount_readings as old select $1, path, fault, used_mib, total_mib from new"
           " on conflict (node_id, path) do update set fault = excluded.fault, used_mib = excluded.used_mib,"
           "  total_mib = excluded.total_mib where old is distinct from excluded",
           PARAMS(DB_INT(node_id), printed(ctx, rows)));
}

static json_t *gpu_to_row(const Gpu *gpu) {
    return json_pack("{s:i, s:s?, s:s?, s:s?, s:s?, s:o, s:o, s:o, s:o, s:o, s:o}", "index", gpu->index, "bus",
                     gpu->bus, "uuid", gpu->uuid, "model", gpu->model, "fault", gpu->fault, "utilisation",
                     json_known(gpu->utilisation), "memory_used_mib", json_known(gpu->memory_used_mib),
                     "memory_total_mib", json_known(gpu->memory_total_mib), "temperature", json_known(gpu->temperature),
                     "power_watts", json_known(gpu->power_watts), "slurm_index", json_known(gpu->slurm_index));
}

// A GPU that the reading lacks keeps its row and is marked absent, so that the missing one can be named. If the tool
// itself failed or is slow, all GPUs lose their figures but none is marked absent. Only rows that differ are written.
static void store_gpus(Context *ctx, Id node_id, const NodeReading *reading) {
    json_t *rows = json_array();
    FOR_EACH (gpu, reading->gpus)
        json_array_append_new(rows, gpu_to_row(gpu));
    db_run(
        ctx,
        "with new as (select * from json_populate_recordset(null::gpus, $2)),"
        " wanted as (select $1::bigint, index, true, bus, uuid, model, fault, utilisation, memory_used_mib,"
        "   memory_total_mib, temperature, power_watts, slurm_index from new"
        "  union all select node_id, index, present and $3, bus, uuid, model, case when $3 then fault end,"
        "   null, null, memory_total_mib, null, null, slurm_index from gpus"
        "   where node_id = $1 and index not in (select index from new))"
        " insert into gpus select * from wanted except select * from gpus where node_id = $1"
        " on conflict (node_id, index) do update set (present, bus, uuid, model, fault, utilisation, memory_used_mib,"
        "  memory_total_mib, temperature, power_watts, slurm_index) = (excluded.present, coalesce(excluded.bus, gpus.bus),"
        "  excluded.uuid, excluded.model, excluded.fault, excluded.utilisation, excluded.memory_used_mib, excluded.memory_total_mib,"
        "  excluded.temperature, excluded.power_watts, coalesce(excluded.slurm_index, gpus.slurm_index))",
        PARAMS(DB_INT(node_id), printed(ctx, rows), DB_BOOL(reading->gpu_fault || reading->gpus_are_pending)));
}

// A reading repeats XIDs that were seen before, so each is known by its boot and its kernel stamp, and stored once.
static void store_xids(Context *ctx, Id node_id, const NodeReading *reading) {
    json_t *rows = json_array();
    FOR_EACH (xid, reading->xids) {
        Time at = reading->kernel_started_at + xid->uptime_us / 1000;
        XidSeverity severity = xid_severity(ctx->arena, xid, ctx->settings->hardware_xids);
        json_array_append_new(rows,
                              json_pack("{s:I, s:o, s:s, s:i, s:s, s:s}", "uptime_us", (json_int_t)xid->uptime_us, "at",
                                        json_time(at > 0 && at < ctx->now ? at : ctx->now), "bus", xid->bus, "number",
                                        xid->number, "severity", xid_severity_name(severity), "text", xid->text));
    }
    if (!db_change(
            ctx,
            "insert into xids (node_id, boot, uptime_us, at, bus, gpu, number, severity, text)"
            " select $1, $2, uptime_us, at, bus, (select min(index) from gpus where node_id = $1 and bus = new.bus),"
            "  number, severity, text from json_populate_recordset(null::xids, $3) new"
            " where not exists (select from xids where (node_id, boot, uptime_us, bus, number) ="
            "  ($1, $2, new.uptime_us, new.bus, new.number)) order by uptime_us on conflict do nothing",
            PARAMS(DB_INT(node_id), reading->boot, printed(ctx, rows))))
        return;
    // Each GPU's first hardware fault of this boot is the last to be trimmed: no flood may make that GPU healthy.
    db_run(ctx,
           "delete from xids where id in (select id from xids where node_id = $1 order by"
           " boot = $2 and severity = 'hardware' and id = min(id) over (partition by boot, severity, bus) desc,"
           " id desc offset $3)",
           PARAMS(DB_INT(node_id), reading->boot, DB_INT(XIDS_KEPT)));
}

// Nodes are untrusted, so only the names that the console knows are kept.
static void store_people(Context *ctx, Id node_id, const char *people) {
    db_run(
        ctx,
        "with found as (select array(select login from (select login from members m join nodes n using (cluster_id)"
        "  where n.id = $1 union select 'root') known where login = any(string_to_array($2, ' ')) order by 1) people)"
        " update node_readings r set people = found.people from found"
        " where node_id = $1 and r.people is distinct from found.people",
        PARAMS(DB_INT(node_id), people));
}

bool node_reading_store(Context *ctx, Id node_id, const NodeReading *reading) {
    db_begin(ctx);
    store_machine(ctx, node_id, reading);
    store_mounts(ctx, node_id, reading);
    if (reading->people)
        store_people(ctx, node_id, reading->people);
    if (reading->gpu_source)
        store_gpus(ctx, node_id, reading);
    if (reading->gpu_source && !reading->gpus_are_pending)
        gpu_slices_store(ctx, node_id, reading->gpus);
    if (reading->xids.count)
        store_xids(ctx, node_id, reading);
    return db_end(ctx);
}

bool node_reading_miss(Context *ctx, Id node_id, const char *fault) {
    return db_run(ctx,
                  "insert into node_readings as old (node_id, fault) values ($1, $2)"
                  " on conflict (node_id) do update set fault = $2 where old.fault is distinct from $2",
                  PARAMS(DB_INT(node_id), fault));
}

int64_t node_reading_figure(Row row, const char *column, bool fresh) {
    return fresh ? row_int_or(row, column, GPU_NO_DATA) : GPU_NO_DATA;
}
