// A cluster's reservations as the controller last reported them; model/monitoring/snapshot.h says when that was.
#pragma once

#include "slurm/reservation.h"

// The earliest first.
ReservationList reservations_of(Context *ctx, Id cluster_id);
