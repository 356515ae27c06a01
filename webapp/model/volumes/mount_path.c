#include "model/volumes/mount_path.h"

#include <string.h>

// A volume on or below one of these would hide part of the system.
static const char *const SYSTEM_TREES[] = {"/bin",  "/boot", "/dev", "/etc",  "/lib", "/lib32", "/lib64", "/libx32",
                                           "/proc", "/root", "/run", "/sbin", "/sys", "/tmp",   "/usr",   "/var"};

static const char ALLOWED[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._+@=-";

static bool is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return text_starts_with(path, folder) && (path[length] == '/' || !path[length]);
}

static const char *fault_in_spelling(const char *path) {
    if (text_is_empty(path))
        return "Mount path is required";
    if (*path != '/')
        return "Mount path must start with /";
    if (!path[1])
        return "Mount path must name a folder below /, such as /shared";
    if (strpbrk(path, " \t\r\n"))
        return "Mount path cannot contain spaces";
    if (strstr(path, "//"))
        return "Mount path must have single slashes";
    if (text_ends_with(path, "/"))
        return "Mount path cannot end with a slash";
    if (strstr(path, "/./") || strstr(path, "/../") || text_ends_with(path, "/.") || text_ends_with(path, "/.."))
        return "Mount path cannot contain . or .. as a folder";
    if (path[strspn(path, ALLOWED)])
        return "Mount path may hold only the letters a to z and A to Z, digits and / . _ + @ = -";
    return NULL;
}

bool mount_path_check(Context *ctx, const char *field, const char *path, TextList others) {
    const char *fault = fault_in_spelling(path);
    if (fault)
        return fail_field(ctx, field, "%s", fault);
    if (strlen(path) > MOUNT_PATH_LIMIT)
        return fail_field(ctx, field, "Mount path may have at most %d characters", MOUNT_PATH_LIMIT);
    for (size_t i = 0; i < COUNT_OF(SYSTEM_TREES); i++)
        if (is_within(path, SYSTEM_TREES[i]))
            return fail_field(ctx, field, "%s is a system folder. Choose a path such as /shared or /mnt/data",
                              SYSTEM_TREES[i]);
    FOR_EACH_TEXT (other, others) {
        if (text_equal(path, other))
            return fail_field(ctx, field, "Another volume is already mounted at %s", other);
        if (is_within(path, other) || is_within(other, path))
            return fail_field(ctx, field, "One mount cannot be inside another: %s and %s", other, path);
    }
    return true;
}
