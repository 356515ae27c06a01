#include "model/jobs/reservation.h"

#include "db/db.h"

ReservationList reservations_of(Context *ctx, Id cluster_id) {
    Rows rows = db_query(ctx, "select * from slurm_reservations where cluster_id = $1 order by starts_at, name",
                         PARAMS(DB_INT(cluster_id)));
    ReservationList reservations = {0};
    FOR_EACH_ROW (row, rows) {
        *LIST_PUSH(ctx->arena, &reservations) = (Reservation){
            .name = row_text(row, "name"),
            .starts_at = row_time(row, "starts_at"),
            .ends_at = row_time(row, "ends_at"),
            .active = row_bool(row, "active"),
            .is_drovers = slurm_name_is_drovers(row_text(row, "name")),
            .node_list = row_text(row, "node_list"),
            .nodes = row_texts(row, "nodes"),
            .flags = row_texts(row, "flags"),
            .users = row_texts(row, "users"),
            .groups = row_texts(row, "groups"),
            .accounts = row_texts(row, "accounts"),
        };
    }
    return reservations;
}
