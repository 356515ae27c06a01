#include "slurm/reservation.h"

#include <string.h>

#include "slurm/hostlist.h"

#define NAME_KEY "ReservationName="

bool reservation_parse(Context *ctx, const char *line, Reservation *reservation) {
    Arena *arena = ctx->arena;
    const char *settings = strstr(line, " StartTime="); // a name may hold spaces
    if (!text_starts_with(line, NAME_KEY) || !settings)
        return false;
    const char *name = line + strlen(NAME_KEY);
    *reservation = (Reservation){
        .name = text_slice(arena, name, (size_t)(settings - name)),
        .starts_at = slurm_time(slurm_setting(arena, settings, "StartTime")),
        .ends_at = slurm_time(slurm_setting(arena, settings, "EndTime")),
        .active = text_equal(slurm_setting(arena, settings, "State"), "ACTIVE"),
        .node_list = slurm_setting(arena, settings, "Nodes"),
        .flags = text_split(arena, slurm_setting(arena, settings, "Flags"), ','),
        .users = text_split(arena, slurm_setting(arena, settings, "Users"), ','),
        .groups = text_split(arena, slurm_setting(arena, settings, "Groups"), ','),
        .accounts = text_split(arena, slurm_setting(arena, settings, "Accounts"), ','),
    };
    reservation->is_drovers = slurm_name_is_drovers(reservation->name);
    reservation->nodes = hostlist_reported(ctx->arena, reservation->node_list, HOSTLIST_REPORTED_MOST);
    return true;
}

bool slurm_name_is_drovers(const char *name) {
    return text_equal(name, WORKER_TEST_NAME) || text_equal(name, CHECK_JOB_NAME) ||
           text_starts_with(name, CHECK_JOB_NAME "-");
}
