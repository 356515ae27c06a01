#include "base/installation.h"

#include <grp.h>
#include <libgen.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/files.h"
#include "base/unix_socket.h"

static char *resolve(Arena *arena, const char *path) {
    char *resolved = realpath(path, NULL);
    arena_defer(arena, free, resolved);
    return resolved ? resolved : text_copy(arena, path);
}

const char *installation_share(Arena *arena) {
    const char *share = text_format(arena, "%s/share/drover", dirname(dirname(resolve(arena, "/proc/self/exe"))));
    return file_exists(share) ? share : NULL;
}

bool installation_is_used(Arena *arena) {
    const char *named = getenv("DROVER_HOME");
    if (text_is_empty(named))
        return installation_share(arena) != NULL;
    return text_equal(resolve(arena, named), resolve(arena, INSTALLED_HOME));
}

bool installation_become_user(Context *ctx) {
    if (!installation_is_used(ctx->arena))
        return true;
    const struct passwd *account = getpwnam(INSTALLED_USER);
    if (!account)
        return fail(ctx, ERROR_EXTERNAL, "There is no user " INSTALLED_USER " yet. Run: sudo drover-setup");
    uid_t user = account->pw_uid;
    gid_t group = account->pw_gid;
    if (geteuid() == user)
        return true;
    if (geteuid() != 0)
        return fail(ctx, ERROR_FORBIDDEN, "The installation belongs to the user " INSTALLED_USER ". Use sudo.");
    setenv("HOME", INSTALLED_HOME, true);
    // A change of identity hands the process's files in /proc to root, until it is dumpable again.
    return (initgroups(INSTALLED_USER, group) == 0 && setresgid(group, group, group) == 0 &&
            setresuid(user, user, user) == 0 && prctl(PR_SET_DUMPABLE, 1) == 0) ||
           fail_errno(ctx, "Cannot become the user " INSTALLED_USER);
}

// libpq looks for its certificates and passwords in HOME. ssh does not, so it need not be put back.
bool installation_borrow_user(Arena *arena) {
    if (!installation_is_used(arena))
        return true;
    if (geteuid() == 0)
        setenv("HOME", INSTALLED_HOME, true);
    const struct passwd *account = getpwnam(INSTALLED_USER);
    return account &&
           (geteuid() == account->pw_uid || (setegid(account->pw_gid) == 0 && seteuid(account->pw_uid) == 0));
}

void installation_return_user(void) {
    if (seteuid(getuid()) != 0 || setegid(getgid()) != 0)
        abort();
}

void installation_announce_ready(void) {
    int manager = unix_socket_connect(text_or(getenv("NOTIFY_SOCKET"), ""), SOCK_DGRAM);
    unsetenv("NOTIFY_SOCKET");
    if (manager < 0)
        return;
    descriptor_write_all(manager, bytes_of("READY=1"));
    close(manager);
}
