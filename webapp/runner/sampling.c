#include "model/sampling.h"
#include "runner/chores.h"

// More often than the finest tier's 15 s, so that none of its rows is skipped.
const Chore CHORE_SAMPLE = {"drover-sample", samples_take, 10 * SECOND_MS};
const Chore CHORE_EXPIRE_SAMPLES = {"drover-sweep", samples_expire, 15 * MINUTE_MS};
