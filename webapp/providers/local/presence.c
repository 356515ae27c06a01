#include "providers/local/presence.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

const char *presence_path(Arena *arena, Id cluster_id, const char *node, const char *role) {
    return text_format(arena, "run/%" PRId64 ".%s.%s", cluster_id, node, role);
}

int presence_claim(Context *ctx, const char *path) {
    int claim = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (claim >= 0 && fcntl(claim, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0 && ftruncate(claim, 0) == 0)
        return claim;
    fail_errno(ctx, "Cannot claim %s", path);
    if (claim >= 0)
        close(claim);
    return -1;
}

bool presence_announce(Context *ctx, int claim, pid_t subject) {
    return write(claim, &subject, sizeof subject) == sizeof subject || fail_errno(ctx, "Cannot record a process");
}

Presence presence_find(const char *path) {
    Presence presence = {0};
    struct flock lock = {.l_type = F_WRLCK};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return presence;
    pid_t subject;
    if (fcntl(file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK)
        presence = (Presence){lock.l_pid, read(file, &subject, sizeof subject) == sizeof subject ? subject : 0};
    close(file);
    return presence;
}
