#include "providers/pool/preflight_uid.h"

#include <inttypes.h>

// The script asks the machine's name service about these.
enum {
    MUNGE_UID = 64031,
    LAST_UID = 64039,
};

bool uid_is_taken(const Facts *facts, int64_t uid) {
    const char *taken = text_join(facts->arena, facts_all(facts, "taken_uids"), " ");
    return text_list_has(text_words(facts->arena, taken), text_format(facts->arena, "%" PRId64, uid));
}

int64_t uid_choose(const Facts *machines, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int64_t own = facts_hardware(&machines[i]).slurm_uid;
        if (own)
            return own;
    }
    for (int64_t uid = MACHINE_USUAL_SLURM_UID; uid <= LAST_UID; uid++) {
        bool is_free = uid != MUNGE_UID;
        for (size_t i = 0; i < count && is_free; i++)
            is_free = !uid_is_taken(&machines[i], uid);
        if (is_free)
            return uid;
    }
    return MACHINE_USUAL_SLURM_UID;
}
