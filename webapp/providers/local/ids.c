#include "providers/local/ids.h"

#include <fcntl.h>
#include <grp.h>
#include <inttypes.h>
#include <pwd.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "base/settings.h"
#include "providers/local/child.h"

enum {
    RANGES_LIMIT = 16 * 1024 * 1024,
    // Root needs no grant. This is above what useradd and systemd hand out.
    ROOT_FIRST_ID = 0x70000000,
    USUAL_FIRST_ID = 100000,
};

static const char MAP_FILE[] = "local/ids";

typedef struct {
    const char *owner;
    int64_t first;
    int64_t count;
} Range;

typedef struct {
    IdMap map;
    pid_t pid;
    int unshared[2]; // a pipe that closes once the process is in its namespace
} Mapping;

static bool parse_range(Arena *arena, const char *line, Range *range) {
    TextList fields = text_split(arena, text_trim(arena, line), ':');
    range->owner = fields.count ? fields.items[0] : NULL;
    return fields.count == 3 && text_to_int(fields.items[1], 1, UINT32_MAX, &range->first) &&
           text_to_int(fields.items[2], 1, UINT32_MAX, &range->count);
}

int64_t ids_find_range(Arena *arena, const char *ranges, const char *user, int64_t user_id, int64_t wanted) {
    const char *number = text_format(arena, "%" PRId64, user_id);
    TextList lines = text_split(arena, ranges, '\n');
    FOR_EACH_TEXT (line, lines) {
        Range range;
        if (!parse_range(arena, line, &range) || !(text_equal(range.owner, user) || text_equal(range.owner, number)))
            continue;
        int64_t first = wanted ? wanted : range.first;
        if (first >= range.first && first + ID_COUNT <= range.first + range.count)
            return first;
    }
    return 0;
}

static int64_t first_unused(Arena *arena, const char *ranges) {
    int64_t first = USUAL_FIRST_ID;
    TextList lines = text_split(arena, ranges, '\n');
    FOR_EACH_TEXT (line, lines) {
        Range range;
        if (parse_range(arena, line, &range) && range.first + range.count > first)
            first = range.first + range.count;
    }
    return first;
}

// `first` comes in as the stored id, or 0.
static bool settle_range(Context *ctx, const char *path, int64_t *first) {
    Bytes ranges = {0};
    if (file_exists(path) && !file_read(ctx, path, RANGES_LIMIT, &ranges))
        return false;
    const struct passwd *account = getpwuid(geteuid());
    const char *user = account ? account->pw_name : text_format(ctx->arena, "%u", geteuid());
    int64_t stored = *first;
    *first = ids_find_range(ctx->arena, ranges.data, user, geteuid(), stored);
    if (!*first && geteuid() == 0)
        *first = stored ? stored : ROOT_FIRST_ID;
    if (*first)
        return true;
    int64_t from = stored ? stored : first_unused(ctx->arena, ranges.data);
    const char *range = text_format(ctx->arena, "%" PRId64 "-%" PRId64, from, from + ID_COUNT - 1);
    return fail(ctx, ERROR_EXTERNAL,
                "Local nodes need %s, and %s does not grant them to %s. To allow it, run: "
                "sudo usermod --add-subuids %s --add-subgids %s %s",
                stored ? "the ids that own this home's files" : "65,536 subordinate ids", path, user, range, range,
                user);
}

static bool read_stored(Context *ctx, const char *path, IdMap *map) {
    Bytes content;
    if (!file_read(ctx, path, RANGES_LIMIT, &content))
        return false;
    TextList words = text_words(ctx->arena, content.data);
    return (words.count == 2 && text_to_int(words.items[0], 1, UINT32_MAX - ID_COUNT, &map->first_user) &&
            text_to_int(words.items[1], 1, UINT32_MAX - ID_COUNT, &map->first_group)) ||
           fail(ctx, ERROR_EXTERNAL, "%s must hold the first user id and the first group id of the nodes", path);
}

bool ids_load(Context *ctx, IdMap *map) {
    const char *path = home_path(ctx, MAP_FILE);
    *map = (IdMap){0};
    return (!file_exists(path) || read_stored(ctx, path, map)) && settle_range(ctx, "/etc/subuid", &map->first_user) &&
           settle_range(ctx, "/etc/subgid", &map->first_group);
}

bool ids_store(Context *ctx) {
    IdMap map;
    if (!ids_load(ctx, &map))
        return false;
    const char *text = text_format(ctx->arena, "%" PRId64 " %" PRId64 "\n", map.first_user, map.first_group);
    return file_write_once(ctx, home_path(ctx, MAP_FILE), bytes_of(text), 0600);
}

static bool write_map(Context *ctx, pid_t pid, const char *kind, const char *lines) {
    int file = open(text_format(ctx->arena, "/proc/%d/%s_map", pid, kind), O_WRONLY | O_CLOEXEC);
    bool done = (file >= 0 && descriptor_write_all(file, bytes_of(lines))) ||
                fail_errno(ctx, "Cannot give a user namespace its %ss", kind);
    if (file >= 0)
        close(file);
    return done;
}

static bool map_kind(Context *ctx, pid_t pid, const char *kind, int64_t first, unsigned own) {
    Arena *arena = ctx->arena;
    const char *start = text_format(arena, "%" PRId64, first);
    const char *count = text_format(arena, "%d", ID_COUNT);
    // Root takes all the host's accounts along, or it could no longer enter their folders, such as a checkout's.
    if (geteuid() == 0)
        return write_map(ctx, pid, kind, text_format(arena, "0 %s %s\n%s 0 %s\n", start, count, count, start));
    Process helper = {.arguments = ARGUMENTS(text_format(arena, "new%smap", kind), text_format(arena, "%d", pid), "0",
                                             start, count, count, text_format(arena, "%u", own), "1")};
    return process_run(ctx, &helper);
}

// A process that has entered a new user namespace has lost the right to map a range of ids into it. So this child is
// forked beforehand, stays outside, and writes the maps when the pipe closes.
static bool map_from_outside(Context *ctx, const void *argument) {
    const Mapping *mapping = argument;
    char nothing;
    close(mapping->unshared[1]);
    return read(mapping->unshared[0], &nothing, 1) == 0 &&
           map_kind(ctx, mapping->pid, "uid", mapping->map.first_user, geteuid()) &&
           map_kind(ctx, mapping->pid, "gid", mapping->map.first_group, getegid());
}

bool ids_enter(Context *ctx) {
    Mapping mapping = {.pid = getpid()};
    if (!ids_load(ctx, &mapping.map))
        return false;
    if (pipe2(mapping.unshared, O_CLOEXEC) != 0)
        return fail_errno(ctx, "Cannot make a pipe");
    Child mapper = child_start(ctx, map_from_outside, &mapping);
    bool unshared = unshare(CLONE_NEWUSER) == 0 || fail_errno(ctx, "Cannot make a user namespace");
    close(mapping.unshared[0]);
    close(mapping.unshared[1]);
    return child_await(ctx, mapper) && unshared;
}

bool ids_map_node(Context *ctx, pid_t pid) {
    const char *same = text_format(ctx->arena, "0 0 %d\n", ID_COUNT);
    return write_map(ctx, pid, "uid", same) && write_map(ctx, pid, "gid", same);
}

bool ids_become_root(Context *ctx) {
    // A change of identity hands the process's files in /proc to the host's root, until it is dumpable again.
    return (setgroups(0, NULL) == 0 && setresgid(0, 0, 0) == 0 && setresuid(0, 0, 0) == 0 &&
            prctl(PR_SET_DUMPABLE, 1) == 0) ||
           fail_errno(ctx, "Cannot become the nodes' root");
}

bool ids_make_private_folder(Context *ctx, const char *path) {
    // A parent may have passed on a group that the namespace does not map.
    return folder_make(ctx, path, 0700) && ((chown(path, (uid_t)-1, getegid()) == 0 && chmod(path, 0700) == 0) ||
                                            fail_errno(ctx, "Cannot make %s private", path));
}

static bool remove_as_root(Context *ctx, const void *argument) {
    Process removal = {.arguments = argument, .timeout_ms = HOUR_MS};
    return ids_become_root(ctx) && process_run(ctx, &removal);
}

bool ids_remove(Context *ctx, TextList paths) {
    TextList command = text_words(ctx->arena, "rm -rf --one-file-system --");
    FOR_EACH_TEXT (path, paths)
        text_list_add(ctx->arena, &command, path);
    *LIST_PUSH(ctx->arena, &command) = NULL;
    return paths.count == 0 || child_run(ctx, remove_as_root, command.items);
}
