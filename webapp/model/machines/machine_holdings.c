#include "model/machines/machine_holdings.h"

#include <string.h>

#include "db/db.h"
#include "model/machines/machine_address.h"
#include "model/volumes/volume.h"

// Mount options that name a server, in NFS, CIFS, Ceph and Gluster.
static const char *const SERVER_OPTIONS[] = {"addr=", "ip=", "mon_addr=", "backup-volfile-servers="};

// In one spelling, so that equal hosts are equal text.
static void add_host(Arena *arena, TextList *hosts, const char *start, size_t length) {
    length -= length && start[length - 1] == '.';
    const char *host = text_lower(arena, text_slice(arena, start, length));
    host = text_or(address_as_ip(arena, host), host);
    if (*host && !text_list_has(*hosts, host))
        text_list_add(arena, hosts, host);
}

// Each file system names its servers in its own way: "user@host", "[::1]:6789,other", "10.0.0.1@o2ib:10.0.0.2@o2ib". So
// every word is taken for a host. One that is none, such as a port, matches no machine and does no harm.
static void add_hosts_in(Arena *arena, TextList *hosts, const char *text) {
    while (*text) {
        bool is_bracketed = *text == '[';
        text += is_bracketed;
        size_t length = strcspn(text, is_bracketed ? "]" : "@:,=/[");
        add_host(arena, hosts, text, length);
        text += length + (text[length] && text[length] != '[');
    }
}

static void add_servers(Arena *arena, TextList *hosts, const VolumeSource *source) {
    if (!source->type || !source->source)
        return;
    const char *start = source->source + (text_starts_with(source->source, "//") ? 2 : 0);
    add_hosts_in(arena, hosts, text_slice(arena, start, strcspn(start, "/")));
    TextList options = text_split(arena, text_or(source->options, ""), ',');
    FOR_EACH_TEXT (option, options)
        for (size_t j = 0; j < COUNT_OF(SERVER_OPTIONS); j++)
            if (text_starts_with(option, SERVER_OPTIONS[j]))
                add_hosts_in(arena, hosts, option + strlen(SERVER_OPTIONS[j]));
}

// A source with a mount type can be a path too: a disk, an image file, or a folder for `-o bind`.
static const char *folder_of(const Volume *volume) {
    const char *source = volume->source.source;
    return text_starts_with(source, "/") && !text_starts_with(source, "//") ? source : NULL;
}

TextList holdings_servers(Context *ctx) {
    TextList hosts = {0};
    VolumeList volumes = volume_list(ctx, 0);
    FOR_EACH (volume, volumes)
        add_servers(ctx->arena, &hosts, &volume->source);
    return hosts;
}

TextList holdings_folders(Context *ctx) {
    TextList folders = {0};
    VolumeList volumes = volume_list(ctx, 0);
    FOR_EACH (volume, volumes) {
        const char *folder = folder_of(volume);
        if (folder && !text_list_has(folders, folder))
            text_list_add(ctx->arena, &folders, folder);
    }
    return folders;
}

bool holdings_record(Context *ctx, Id machine_id, const HoldingsReport *report) {
    Arena *arena = ctx->arena;
    return db_run(
        ctx, "update machines set own_names = $2, exports = $3, foreign_folders = $4, asked_folders = $5 where id = $1",
        PARAMS(DB_INT(machine_id), db_array(arena, report->own_names), db_array(arena, report->exports),
               db_array(arena, report->foreign_folders), db_array(arena, holdings_folders(ctx))));
}

// "files" is "files.example.org", but "files.example.com" is not.
static bool is_short_for(Arena *arena, const char *host, const char *full) {
    return !strchr(host, '.') && !address_as_ip(arena, full) && text_starts_with(full, text_format(arena, "%s.", host));
}

static bool is_served_by(Arena *arena, const Volume *volume, TextList names) {
    TextList servers = {0};
    add_servers(arena, &servers, &volume->source);
    FOR_EACH_TEXT (server, servers)
        FOR_EACH_TEXT (name, names)
            if (text_equal(server, name) || is_short_for(arena, server, name) || is_short_for(arena, name, server))
                return true;
    return false;
}

Holdings holdings_of(Context *ctx, const Machine *machine) {
    Arena *arena = ctx->arena;
    Row row;
    if (!db_find(ctx,
                 "select exports, asked_folders, foreign_folders,"
                 " own_names || array_remove(array[name, address, node_address, seen_address, hostname], null) as names"
                 " from machines where id = $1",
                 PARAMS(DB_INT(machine->id)), &row))
        return (Holdings){0};
    TextList spellings = row_texts(row, "names");
    TextList names = {0};
    FOR_EACH_TEXT (spelling, spellings)
        add_host(arena, &names, spelling, strlen(spelling));

    TextList foreign_folders = row_texts(row, "foreign_folders");
    TextList asked_folders = row_texts(row, "asked_folders");
    Holdings holdings = {.exports = row_texts(row, "exports")};
    VolumeList volumes = volume_list(ctx, 0);
    FOR_EACH (volume, volumes) {
        const char *folder = volume->site_id == machine->site_id ? folder_of(volume) : NULL;
        if (folder ? !text_list_has(foreign_folders, folder) : is_served_by(arena, volume, names))
            text_list_add(arena, &holdings.volumes, volume->name);
        holdings.is_unsure |= folder && !text_list_has(asked_folders, folder);
    }
    return holdings;
}

// What follows the servers in "host:/path", "[::1]:6789:/path" or "user@host:path".
static const char *path_in(const char *source) {
    const char *colon = memrchr(source, ':', strcspn(source, "/"));
    return colon ? text_or(colon + 1, ".") : NULL;
}

TextList holdings_paths(Context *ctx, const Machine *machine) {
    TextList served = machine ? holdings_of(ctx, machine).volumes : (TextList){0};
    TextList paths = holdings_folders(ctx);
    VolumeList volumes = volume_list(ctx, 0);
    FOR_EACH (volume, volumes) {
        const char *path = path_in(text_or(volume->source.source, ""));
        if (path && (path[strspn(path, "/.")] || text_list_has(served, volume->name)))
            text_list_add(ctx->arena, &paths, path);
    }
    return paths;
}

const char *holdings_text(Arena *arena, Holdings holdings) {
    TextList parts = {0};
    if (holdings.volumes.count)
        text_list_format(arena, &parts, "the volume%s %s", holdings.volumes.count > 1 ? "s" : "",
                         text_join(arena, holdings.volumes, ", "));
    if (holdings.exports.count)
        text_list_format(arena, &parts, "its exports (%s)", text_join(arena, holdings.exports, ", "));
    return parts.count ? text_join(arena, parts, " and ") : NULL;
}

json_t *holdings_to_json(Holdings holdings) {
    return json_pack("{s:o, s:o}", "volumes", json_texts(holdings.volumes), "exports", json_texts(holdings.exports));
}
