#include "providers/local/check.h"

#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include "base/files.h"
#include "providers/local/child.h"
#include "providers/local/ids.h"

static const struct {
    const char *program;
    const char *package;
    bool root_does_without;
} TOOLS[] = {
    {"newuidmap", "uidmap", true},
    {"newgidmap", "uidmap", true},
    {"ip", "iproute2", false},
    {"ssh-keygen", "openssh-client", false},
};

static const struct {
    const char *folder;
    const char *name;
    const char *forbidding;
    const char *allowing;
    const char *authority;
} SWITCHES[] = {
    {"user", "max_user_namespaces", "0", "15000", "this host"},
    {"kernel", "unprivileged_userns_clone", "0", "1", "this host"},
    {"kernel", "apparmor_restrict_unprivileged_userns", "1", "0", "AppArmor"},
};

static bool is_installed(Arena *arena, const char *program) {
    TextList folders = text_split(arena, SYSTEM_PATH, ':');
    for (size_t i = 0; i < folders.count; i++)
        if (file_exists(text_format(arena, "%s/%s", folders.items[i], program)))
            return true;
    return false;
}

static bool mount_proc(Context *ctx, const void *unused) {
    (void)unused;
    return mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL) == 0 ||
           fail_errno(ctx, "Cannot mount /proc in a user namespace");
}

static bool try_namespaces(Context *ctx, const void *unused) {
    return ids_enter(ctx) &&
           (unshare(CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWPID) == 0 || fail_errno(ctx, "Cannot make namespaces")) &&
           child_run(ctx, mount_proc, unused);
}

// A switch that forbids them all is named first, since no other fix helps while it is set.
static bool explain_refusal(Context *ctx, bool has_ids) {
    const char *cause = error_take(ctx).message;
    for (size_t i = 0; i < COUNT_OF(SWITCHES); i++) {
        const char *path = text_format(ctx->arena, "/proc/sys/%s/%s", SWITCHES[i].folder, SWITCHES[i].name);
        Bytes value;
        bool known = file_read(ctx, path, 64, &value);
        error_take(ctx);
        if (known && text_equal(text_trim(ctx->arena, value.data), SWITCHES[i].forbidding))
            return fail(ctx, ERROR_EXTERNAL,
                        "Local nodes need user namespaces, which %s forbids. To allow them, run: echo %s.%s=%s | "
                        "sudo tee -a /etc/sysctl.d/60-drover.conf && sudo sysctl --system",
                        SWITCHES[i].authority, SWITCHES[i].folder, SWITCHES[i].name, SWITCHES[i].allowing);
    }
    if (!has_ids)
        return fail(ctx, ERROR_EXTERNAL, "%s", cause);
    return fail(ctx, ERROR_EXTERNAL,
                "Local nodes need user namespaces, which do not work here (%s). If this is a container, allow them by "
                "starting it with --privileged, or run Drover on the host itself.",
                cause);
}

bool check_host(Context *ctx) {
    for (size_t i = 0; i < COUNT_OF(TOOLS); i++)
        if (!(TOOLS[i].root_does_without && geteuid() == 0) && !is_installed(ctx->arena, TOOLS[i].program))
            return fail(ctx, ERROR_EXTERNAL, "Local nodes need %s. To install it, run: sudo apt-get install %s",
                        TOOLS[i].program, TOOLS[i].package);
    IdMap map;
    bool has_ids = ids_load(ctx, &map);
    return (has_ids && child_run(ctx, try_namespaces, NULL)) || explain_refusal(ctx, has_ids);
}
