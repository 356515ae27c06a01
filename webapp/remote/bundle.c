#include "remote/bundle.h"

#include <stdio.h>
#include <string.h>
#include <tar.h>

#include "base/files.h"
#include "base/settings.h"

enum {
    BLOCK = 512,
    SHIPPED_FILE_LIMIT = 256 * 1024
};

// POSIX's ustar header. Numbers are in octal, and an empty field is zero.
typedef struct {
    char name[100];
    char mode[8];
    char owner_and_group[16];
    char size[12];
    char modified[12];
    char checksum[8];
    char type;
    char link[100];
    char magic[TMAGLEN];
    char version[TVERSLEN];
    char rest[247];
} Header;

_Static_assert(sizeof(Header) == BLOCK, "a header fills one block");

static const char ZEROS[BLOCK];

void bundle_add(Buffer *bundle, const char *name, Bytes content) {
    Header header = {.type = REGTYPE, .magic = TMAGIC};
    memcpy(header.version, TVERSION, TVERSLEN);
    snprintf(header.name, sizeof header.name, "%s", name);
    bool is_program = text_ends_with(name, ".sh") || text_ends_with(name, "kit/container.py");
    snprintf(header.mode, sizeof header.mode, "%07o", is_program ? 0755U : 0644U);
    snprintf(header.size, sizeof header.size, "%011o", (unsigned)content.size);
    memset(header.checksum, ' ', sizeof header.checksum);
    unsigned sum = 0;
    for (size_t i = 0; i < sizeof header; i++)
        sum += ((const unsigned char *)&header)[i];
    snprintf(header.checksum, sizeof header.checksum, "%06o", sum & 0777777U);
    buffer_add_bytes(bundle, &header, sizeof header);
    buffer_add_bytes(bundle, content.data, content.size);
    buffer_add_bytes(bundle, ZEROS, (BLOCK - content.size % BLOCK) % BLOCK);
}

void bundle_add_value(Buffer *bundle, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bundle_add(bundle, name, bytes_of(text_vformat(bundle->arena, format, arguments)));
    va_end(arguments);
}

void bundle_add_lines(Buffer *bundle, const char *name, TextList lines) {
    bundle_add_value(bundle, name, "%s%s", text_join(bundle->arena, lines, "\n"), lines.count ? "\n" : "");
}

void bundle_add_flag(Buffer *bundle, const char *name, bool value) {
    if (value)
        bundle_add(bundle, name, bytes_of(""));
}

bool bundle_add_template(Context *ctx, Buffer *bundle, const char *name, View *view) {
    const char *content = template_render(ctx, text_format(ctx->arena, "node/conf/%s.cs", name), view);
    if (content)
        bundle_add(bundle, name, bytes_of(content));
    return content != NULL;
}

static const char *shipped_path(Context *ctx, const char *path) {
    return share_path(ctx, text_format(ctx->arena, "templates/node/%s", path));
}

bool bundle_read_shipped(Context *ctx, const char *path, Bytes *content) {
    return file_read(ctx, shipped_path(ctx, path), SHIPPED_FILE_LIMIT, content);
}

bool bundle_add_shipped(Context *ctx, Buffer *bundle, const char *name, const char *path) {
    const char *folder = text_format(ctx->arena, "%s/.", shipped_path(ctx, path));
    TextList names = {0};
    Bytes content;
    if (file_exists(folder))
        folder_list(ctx, folder, &names);
    else if (bundle_read_shipped(ctx, path, &content))
        bundle_add(bundle, name, content);
    for (size_t i = 0; i < names.count; i++)
        bundle_add_shipped(ctx, bundle, text_format(ctx->arena, "%s/%s", name, names.items[i]),
                           text_format(ctx->arena, "%s/%s", path, names.items[i]));
    return !failed(ctx);
}

void bundle_close(Buffer *bundle) {
    buffer_add_bytes(bundle, ZEROS, BLOCK);
    buffer_add_bytes(bundle, ZEROS, BLOCK);
}
