#include "model/nodes/gpu_slice.h"

#include "base/json.h"
#include "db/db.h"

static json_t *json_figure(int number) {
    return number < 0 ? json_null() : json_integer(number);
}

bool gpu_slices_store(Context *ctx, Id node_id, GpuList gpus) {
    json_t *rows = json_keep(ctx->arena, json_array());
    TextList were_read = {0};
    FOR_EACH (gpu, gpus) {
        if (gpu->slices_are_known)
            text_list_format(ctx->arena, &were_read, "%d", gpu->index);
        FOR_EACH (slice, gpu->slices)
            json_array_append_new(rows, json_pack("{si si si so ss ss? so so so}", "gpu", gpu->index, "instance",
                                                  slice->instance, "compute", slice->compute, "slurm_index",
                                                  json_figure(slice->slurm_index), "profile", slice->profile, "uuid",
                                                  slice->uuid, "activity", json_figure(slice->activity),
                                                  "memory_used_mib", json_figure(slice->memory_used_mib),
                                                  "memory_total_mib", json_figure(slice->memory_total_mib)));
    }
    return db_run(
        ctx,
        "with new as (select $1::bigint, gpu, instance, compute, slurm_index, profile, uuid, activity, memory_used_mib,"
        "  memory_total_mib from json_populate_recordset(null::gpu_slices, $2)),"
        " gone as (delete from gpu_slices where node_id = $1 and gpu = any($3::integer[])"
        "  and (gpu, instance, compute) not in (select gpu, instance, compute from new)),"
        " unread as (update gpu_slices set activity = null, memory_used_mib = null where node_id = $1"
        "  and gpu <> all($3::integer[]) and num_nonnulls(activity, memory_used_mib) > 0)"
        " insert into gpu_slices select * from new except select * from gpu_slices where node_id = $1"
        " on conflict (node_id, gpu, instance, compute) do update"
        " set (slurm_index, profile, uuid, activity, memory_used_mib, memory_total_mib) = (excluded.slurm_index,"
        "  excluded.profile, excluded.uuid, excluded.activity, excluded.memory_used_mib, excluded.memory_total_mib)",
        PARAMS(DB_INT(node_id), json_print(ctx->arena, rows), db_array(ctx->arena, were_read)));
}

const char *gpu_slice_layout(Context *ctx, Id node_id) {
    TextList found = db_texts(ctx, "select slice_layout from nodes where id = $1", PARAMS(DB_INT(node_id)));
    return found.count ? found.items[0] : "";
}

bool gpu_slice_layout_set(Context *ctx, Id node_id, const char *layout) {
    return db_run(ctx,
                  "with renumbered as (update gpus set slurm_index = null where node_id = $1)"
                  " update nodes set slice_layout = $2 where id = $1",
                  PARAMS(DB_INT(node_id), layout));
}

bool gpu_slices_renew_worker(Context *ctx, Id node_id, const char *kept_reason) {
    return db_run(ctx,
                  "with released as (delete from node_holds where node_id = $1)"
                  " update nodes set joined_at = null, kept_reason = coalesce($2, kept_reason) where id = $1",
                  PARAMS(DB_INT(node_id), kept_reason));
}
